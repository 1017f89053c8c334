"""Reading the labelled log of `export --traffic`, and refusing one that can't be used."""

import logging
import math

from benchmark.core.conformal import rows_needed
from benchmark.core.errors import InputError
from benchmark.core.text import canonical
from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.data.split import Split
from benchmark.sources.corpus import OOD, Corpus, Rows
from benchmark.sources.source import some

log = logging.getLogger(__name__)


def read_log(traffic: Dataset, bot: Corpus) -> Rows:
    """Read the log. An unknown label is refused, since its rows would count as out of scope."""
    try:
        rows = logs.labelled_rows(traffic, bot.intents)
    except InputError as error:
        message = f"{str(error).rstrip('.')}. (A flag for reading holds for --data alone.)"
        raise InputError(message) from None
    if unknown := sorted(set(rows.intents) - {*bot.intents, OOD}):
        raise InputError(
            f"{rows.source}: the label(s) {some(unknown)} are no intents of the bot. Give each "
            "such row its intent's name, or oos"
        )
    given = set(zip(map(canonical, bot.train.texts), bot.train.intents, strict=True))
    texts = {text for text, _ in given}
    logged = zip(map(canonical, rows.texts), rows.intents, strict=True)
    if count := sum(text in texts and (text, label) not in given for text, label in logged):
        log.warning(
            "%d row(s) of %s give a training phrase another label, and are left out. To correct "
            "a phrase, give it in a second --data",
            *(count, rows.source),
        )
    return rows


def check_log_size(traffic: Rows, split: Split, budget: float) -> None:
    """Refuse a log with too few new in-scope queries, and say how large it must be."""
    assert split.log is not None
    count = len(split.log.take(split.log.among(split.classes)).distinct())
    if count >= (needed := rows_needed(budget)):
        return
    advice = "Label queries of your intents too"
    if count:
        advice = f"At that rate, label {math.ceil(len(traffic) * needed / count)} rows or more"
    raise InputError(
        f"{100 * budget:g}% false rejects takes {needed} different in-scope queries that are no "
        f"training rows, and the {len(traffic)} labelled rows of {traffic.source} have {count}. "
        f"{advice}. A few hundred give a steady threshold"
    )
