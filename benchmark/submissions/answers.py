"""A submitted file: for each row's id, an intent and either a score or a yes or no."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from benchmark.core.errors import InputError
from benchmark.core.features import PARTS
from benchmark.results.rows import SCORED_PARTS, RowsByPart, ScoredRows
from benchmark.sources.columns import HEADER_WITHIN, Line, cell_at, without_empty
from benchmark.sources.formats import delimited
from benchmark.sources.labels import label_key
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import DataFile, Reading, some
from benchmark.submissions.splits import Draw

HigherIs = Literal["ood", "in-domain"]
DecimalMark = Literal["point", "comma"]

_IN_THOUSANDS = {
    "point": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
"""By the decimal mark, a number whose thousands are set apart by the other mark."""
_IS_REJECTED = {
    **dict.fromkeys(["true", "yes", "1", "1.0"], 1.0),
    **dict.fromkeys(["false", "no", "0", "0.0"], 0.0),
}


class Answer(NamedTuple):
    """One row of the file. Without scores, `score` is 1 for a rejected row and 0 for another."""

    number: int
    intent: str
    score: float


class Answered(NamedTuple):
    """One draw, and the method's answers on it."""

    draw: Draw
    rows: RowsByPart


@dataclass(frozen=True)
class Answers:
    """A whole file, by id."""

    path: Path
    has_scores: bool
    by_id: dict[str, Answer]

    @classmethod
    def read(
        cls, path: Path, higher_is: HigherIs | None = None, decimal: DecimalMark | None = None
    ) -> "Answers":
        if higher_is not in (None, "ood", "in-domain") or decimal not in (None, "point", "comma"):
            raise InputError("higher_is takes 'ood' or 'in-domain', and decimal 'point' or 'comma'")
        if not path.is_file():
            raise InputError(f"{path}: no such file")
        lines = list(without_empty(delimited.lines(DataFile(path, Reading(ReadOptions())))))
        columns, body = _columns_and_body(lines, path)
        has_scores, by_id = "score" in columns, dict[str, Answer]()
        scores = {row: cell_at(cells, columns["score"]) for row, cells in body if has_scores}
        decimal = decimal or _decimal_mark(scores, path)
        for number, cells in body:
            row_id, intent, value = (cell_at(cells, place).strip() for place in columns.values())
            place, row_id = f"{path}, row {number}", row_id.lower()
            if row_id in by_id:
                raise InputError(
                    f"{place}: the id {row_id!r} is repeated from row {by_id[row_id].number}"
                )
            score = _score(value, decimal, place) if has_scores else _rejection(value, place)
            by_id[row_id] = Answer(number, intent, score)
        if has_scores and by_id and all(answer.score in (0, 1) for answer in by_id.values()):
            raise InputError(
                f"{path}: every score is 0 or 1. Call a column of yes or no `rejected`"
            )
        if higher_is == "in-domain":
            for row_id, answer in by_id.items():
                turned = -answer.score if has_scores else 1 - answer.score
                by_id[row_id] = answer._replace(score=turned)
        return cls(path, has_scores, by_id)

    def check_ids(self, draws: Sequence[Draw]) -> None:
        """Refuse foreign or missing rows. Training rows may be there, and count for nothing."""
        ids = {part: [row_id for draw in draws for row_id in draw.ids(part)] for part in PARTS}
        of_suite = set().union(*ids.values())
        if foreign := [row_id for row_id in self.by_id if row_id not in of_suite]:
            raise InputError(
                f"{self.path}, row {self.by_id[foreign[0]].number}: {len(foreign):,} id(s) are not "
                f"this suite's, such as {some(foreign[:3])}. Give `submit` the suite, data and "
                "flags that `splits` had"
            )
        needed = ids["test"]  # a yes or no takes no threshold, so it needs no validation rows
        if self.has_scores or self.by_id.keys() & ids["validation"]:
            needed = ids["validation"] + needed
        if missing := [row_id for row_id in needed if row_id not in self.by_id]:
            raise InputError(
                f"{self.path}: {len(missing):,} of {len(needed):,} rows are missing, such as "
                f"{some(missing[:3])}. For a part of the suite, give --seeds or --only"
            )

    def rows_of(self, draw: Draw) -> RowsByPart:
        """Return one draw's answers, with each row's true class."""
        return {part: self._scored_rows(draw, part) for part in SCORED_PARTS}

    def _scored_rows(self, draw: Draw, part: str) -> ScoredRows:
        answers = [self.by_id[row_id] for row_id in draw.ids(part) if row_id in self.by_id]
        rows = getattr(draw.split, part)
        rows = rows if answers else rows.none()
        places = {label_key(intent): place for place, intent in enumerate(draw.split.classes)}
        places |= {intent: place for place, intent in enumerate(draw.split.classes)}
        predicted = np.array([self._class(answer, places) for answer in answers], int)
        scores = np.array([answer.score for answer in answers], float)
        return ScoredRows(rows.numbers, rows.intents, draw.split.labels(rows), scores, predicted)

    def _class(self, answer: Answer, places: dict[str, int]) -> int:
        for spelling in (answer.intent, answer.intent.removeprefix("'")):
            if spelling in places:
                return places[spelling]
        if (key := label_key(answer.intent)) in places:
            return places[key]
        if not self.has_scores and answer.score:
            return 0  # a rejected row's intent counts for nothing
        rule = "With scores, every row" if self.has_scores else "An accepted row"
        raise InputError(
            f"{self.path}, row {answer.number}: {answer.intent!r} is no training intent of this "
            f"row's split. {rule} needs one"
        )


def _columns_and_body(lines: list[Line], path: Path) -> tuple[dict[str, int], list[Line]]:
    """The places of the id, the intent and the answer, and the rows below the header."""
    for start, (_, cells) in enumerate(lines[:HEADER_WITHIN], 1):
        header, body = [cell.strip().lower() for cell in cells], lines[start:]
        given = [name for name in ("score", "rejected") if name in header]
        if "id" not in header or "intent" not in header or not given:
            continue
        if len(given) > 1:
            raise InputError(f"{path} has both `score` and `rejected`: keep the one that counts")
        names = ["id", "intent", *given]
        if twice := [name for name in names if header.count(name) > 1]:
            raise InputError(f"{path} has two columns called `{twice[0]}`")
        if wide := [number for number, row in body if any(map(str.strip, row[len(header) :]))]:
            raise InputError(f"{path}, row {wide[0]}: it has more fields than the header")
        return {name: header.index(name) for name in names}, body
    raise InputError(f"{path} needs a header with `id`, `intent`, and `score` or `rejected`")


def _decimal_mark(scores: dict[int, str], path: Path) -> DecimalMark:
    """Infer the decimal mark, or ask for it where a comma could also separate thousands."""
    with_comma = {row: text.strip("' ") for row, text in scores.items() if "," in text}
    if not with_comma:
        return "point"
    has_point = any("." in text for text in scores.values())
    if has_point or all(map(_IN_THOUSANDS["point"].fullmatch, with_comma.values())):
        row, text = next(iter(with_comma.items()))
        raise InputError(
            f"{path}, row {row}: the comma in the score {text!r:.40} may mark thousands or "
            "decimals. Give --decimal point for thousands, or --decimal comma"
        )
    return "comma"


def _score(text: str, decimal: DecimalMark, place: str) -> float:
    mark, other_mark = (",", ".") if decimal == "comma" else (".", ",")
    number = text.removeprefix("'")
    if other_mark in number and not _IN_THOUSANDS[decimal].fullmatch(number):
        raise InputError(f"{place}: the score {text!r:.40} is no number with a decimal {decimal}")
    try:
        score = float(number.replace(other_mark, "").replace(mark, "."))
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError(f"{place}: the score {text!r:.40} is no finite number")
    return score


def _rejection(text: str, place: str) -> float:
    if text.lower() not in _IS_REJECTED:
        raise InputError(f"{place}: `rejected` is true or false, and not {text!r:.40}")
    return _IS_REJECTED[text.lower()]
