"""One sheet as CSV. All that a box shows beside its figure gets a separate column."""

import re
from decimal import Decimal

from benchmark.core.spreadsheet import rows_as_csv
from benchmark.report.render.sheet import BETTER, MISSING, WORSE, Sheet

_SIGNED_NUMBER = re.compile(r"[+-]\d+\.\d+")


def sheet_csv(sheet: Sheet) -> str:
    """A column's figures, followed by its SDs, tests, seeds and published figures if it has any."""
    return "".join(csv_lines(sheet))


def csv_lines(sheet: Sheet) -> list[str]:
    """The header, and then each row."""
    columns: list[list[object]] = [[sheet.corner, *(row.name for row in sheet.rows)]]
    for place, column in enumerate(sheet.columns):
        heading, boxes = " ".join(column).strip(), [row.boxes[place] for row in sheet.rows]
        names = dict.fromkeys(name for box in boxes for name in box.parts)
        for name in names:
            columns.append([f"{heading} {name}", *(_content(b.parts.get(name, "")) for b in boxes)])
        if not names:
            columns.append([heading, *(_content(box.text) for box in boxes)])
        beside = {
            "SD": [box.spread for box in boxes],
            "test": [{BETTER: "better", WORSE: "worse"}.get(box.mark, "") for box in boxes],
            "seeds": [box.seeds for box in boxes],
            "published": [box.published for box in boxes],
            "first published by": [box.published_by for box in boxes],
        }
        columns += [[f"{heading} {name}", *texts] for name, texts in beside.items() if any(texts)]
    return [rows_as_csv([row]) for row in zip(*columns, strict=True)]


def _content(text: str) -> object:
    """As text, a number with a sign would be taken for a formula, and get an apostrophe."""
    if _SIGNED_NUMBER.fullmatch(text):
        return Decimal(text)
    return "" if text == MISSING else text
