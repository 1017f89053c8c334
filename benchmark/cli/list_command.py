"""The output of `list`: all that a suite may name."""

from collections.abc import Iterable, Mapping, Sequence

from tabulate import tabulate

from benchmark.core import references, spelling, yamlfile
from benchmark.core.spec import Part
from benchmark.data.catalogue import catalogue
from benchmark.data.dataset import DEMO
from benchmark.methods.encoders import ENCODERS
from benchmark.methods.losses import LOSSES
from benchmark.methods.plugins import install_all
from benchmark.methods.scorers import SCORERS
from benchmark.methods.thresholds import RULES
from benchmark.suite.loading import shipped
from benchmark.suite.probes import PROBES

PAIRS = [
    ("DeepUnk", "loss: lmcl, scorer: lof"),
    ("DOC", "loss: sigmoid, scorer: doc"),
    ("SEG", "loss: seg, scorer: lof"),
    ("(K+1)-way", "loss: k_plus_one, scorer: n_plus_one"),
    ("ARPL", "loss: arpl, scorer: msp"),
    ("DA-ADB", "loss: da_adb, scorer: adb"),
    ("KNNCL", "loss: knn_cl, scorer: lof"),
    ("UniNL", "loss: kncl+ce, scorer: knn"),
]


def print_lists(plugins: Sequence[str] = ()) -> None:
    install_all(plugins)
    _section("Suites", [(name, yamlfile.load(path)["title"]) for name, path in shipped().items()])
    public = [
        (name, f"{entry.counts.intents} intents. {entry.credit}. Licence: {entry.licence}")
        for name, entry in catalogue().items()
    ]
    _section("Data sets", [*public, (DEMO, "A library's help desk; model-written and -labelled")])
    registries: dict[str, Mapping[str, type[Part]]] = {
        "Encoders": ENCODERS,
        "Losses": LOSSES,
        "Scorers": SCORERS,
        "Threshold rules": RULES,
        "Probes": PROBES,
    }
    for title, registry in registries.items():
        _section(title, [(name, _describe(part)) for name, part in registry.items()])
    _section("Published methods that pair a loss with a scorer", PAIRS)


def _describe(part: type[Part]) -> str:
    options = [
        name if field.is_required() else f"{name}={spelling.spell_value(field.default)}"
        for name, field in part.model_fields.items()
        if name != "label"
    ]
    summary = (part.__doc__ or "").partition("\n")[0]
    paper = f"Paper: {references.citation(part.paper)}" if part.paper else ""
    return "\n".join(filter(None, [summary, paper, " ".join(options)]))


def _section(title: str, rows: Iterable[tuple[str, str]]) -> None:
    print(f"{title}\n{tabulate(rows, disable_numparse=True, maxcolwidths=[None, 100])}\n")
