"""A log that holds both sides of its conversations. Only the users' turns are queries."""

import re
import shlex
from collections import Counter

from benchmark.core.errors import InputError
from benchmark.sources.columns import SPEAKER, Line, Table
from benchmark.sources.made_up_values import words_of
from benchmark.sources.options import listed
from benchmark.sources.source import Reading, some

NOBODY = "none"
"""The value of `skip_speaker` which says that every turn is a query."""
_USER_NAMES = {"user", "customer", "client", "human", "visitor", "caller", "guest", "you", "me"}
_BOT_NAMES = {
    "bot", "chatbot", "assistant", "agent", "ai", "system", "sys", "gpt", "model", "operator",
    "support", "tool", "action",
}  # fmt: skip
_STAMP = r"(?>(?:\W?\d\S*|\S*\d\S*(?<!:)|[^\w\s]+|\W?(?:[AP]M|UTC|DEBUG|INFO)\W?)\s+)"
"""What may stand before a speaker: a piece of a time, a session's number or a log's level."""
_SPEAKER = r"(?P<speaker>[^\W\d_][\w.-]{0,30}(?: \w[\w.-]{0,30}){0,2})"
_TURN = re.compile(rf"(?:{_STAMP}){{0,8}}[\[<]?{_SPEAKER}(?:[\]>]:?| ?:(?![/\d])|\t| [-|] )\s*")
_LONGEST_PREFIX = 150


def users_rows(table: Table) -> list[Line]:
    """A table's rows, without those that a column such as `role` gives to the bot."""
    named, reading, body, questions = table.named(SPEAKER), table.reading, table.body, []
    unread = table.unread(range(len(table.header)))
    for column in sorted(unread, key=lambda column: column not in named):
        speakers, where = table.values(column), f"{table.place}, column {table.name(column)!r}"
        counts = Counter(filter(None, speakers))
        skipped = _asked_for(counts, reading)
        if skipped is None and column in named and reading.is_log:
            skipped = _bots_among(counts)
        if skipped is not None:
            _report_skipped(skipped, counts, where, reading)
            return [row for row, name in zip(body, speakers, strict=True) if name not in skipped]
        if _may_be_a_conversation(counts, reading) if column in named else _are_two_sides(counts):
            questions.append(_question(counts, where))
    if questions:
        raise questions[0]
    return body


def users_lines(
    lines: list[tuple[int, str]], place: str, reading: Reading
) -> list[tuple[int, str]]:
    """A log's lines. Of a transcript such as `[10:00] User: hi`, what its users said."""
    turns = [_TURN.match(line, 0, _LONGEST_PREFIX) for _, line in lines]
    counts = Counter(turn["speaker"] for turn in turns if turn)
    mostly_turns = 2 * counts.total() > len(lines)
    skipped = _asked_for(counts, reading)
    if skipped is None:
        has_sides = any(map(_is_user, counts)) and any(map(_is_bot, counts))
        if not (mostly_turns or (has_sides and 10 * counts.total() > len(lines))):
            return lines
        skipped = _bots_among(counts)
    if skipped is None and _may_be_a_conversation(counts, reading):
        raise _question(counts, place)
    if not skipped and not (mostly_turns and all(map(_is_user, counts))):
        return lines
    _report_skipped(skipped or set(), counts, place, reading)
    kept, speaker = [], ""
    for (number, line), turn in zip(lines, turns, strict=True):
        if turn:  # a line with no speaker continues the turn above it
            speaker, line = turn["speaker"], line[turn.end() :]
        if speaker not in (skipped or ()):
            kept.append((number, line))
    return kept


def _asked_for(speakers: Counter[str], reading: Reading) -> set[str] | None:
    """The speakers that `skip_speaker` names, or None if it says nothing about these."""
    wanted = {name.casefold() for name in listed(reading.options.skip_speaker)}
    if wanted == {NOBODY}:
        return set()
    return {speaker for speaker in speakers if speaker.casefold() in wanted} or None


def _bots_among(speakers: Counter[str]) -> set[str] | None:
    """The speakers on the bot's side, or None if there are none or their names leave a doubt."""
    bots = set(filter(_is_bot, speakers))
    others = speakers.keys() - bots
    users = set(filter(_is_user, others))
    return bots if bots and others and users in (others, set()) else None


def _may_be_a_conversation(speakers: Counter[str], reading: Reading) -> bool:
    """In a log, a frequent speaker may be the bot. In training data, it may be a row's author."""
    if len(speakers) < 2 or all(map(_is_user, speakers)):
        return False
    has_frequent = reading.is_log and 3 * max(speakers.values()) >= speakers.total()
    return has_frequent or any(map(_is_bot, speakers))


def _are_two_sides(speakers: Counter[str]) -> bool:
    """Whether a column, whatever its name, holds nothing but words such as `human` and `bot`."""
    names = {speaker.casefold() for speaker in speakers}
    return names <= _USER_NAMES | _BOT_NAMES and bool(names & _USER_NAMES and names & _BOT_NAMES)


def _is_bot(speaker: str) -> bool:
    return not _BOT_NAMES.isdisjoint(words_of(speaker))


def _is_user(speaker: str) -> bool:
    return not _USER_NAMES.isdisjoint(words_of(speaker)) and not _is_bot(speaker)


def _question(speakers: Counter[str], place: str) -> InputError:
    names = sorted(speakers, key=lambda name: (-speakers[name], name))
    likeliest = min(names, key=lambda name: (not _is_bot(name), _is_user(name)))
    return InputError(
        f"{place}: {some(names)} may be the sides of a conversation. Name each one that is no "
        f"user, such as --skip-speaker {shlex.quote(likeliest)}. If every row is a user's, give "
        f"--skip-speaker {NOBODY}"
    )


def _report_skipped(
    skipped: set[str], speakers: Counter[str], place: str, reading: Reading
) -> None:
    if skipped:
        reading.notice(
            f"{place}: the {sum(speakers[name] for name in skipped):,} turn(s) of "
            f"{some(sorted(skipped))} are not read. --skip-speaker {NOBODY} reads them"
        )
