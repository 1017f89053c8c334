"""A suite as the store and the reports know it."""

import re
from pathlib import Path
from typing import Any

from pydantic import Field

from benchmark.core import spelling
from benchmark.core.spec import Spec, content_key
from benchmark.results.entries import ALL, Entry, RuleReads
from benchmark.results.tables import Name, Table


class Manifest(Spec):
    """A resolved suite. `run` saves it beside the records, and reports need nothing else."""

    format: int = 2
    name: Name
    changes: tuple[str, ...] = ()
    """What `--data` and `--set` changed. A changed suite is stored beside the plain one."""
    title: str
    notes: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    """The keys in `data/references.bib` of the data and methods that it uses."""
    seeds: tuple[int, ...] = Field(min_length=1)
    timed: bool = False
    with_reference: bool = False
    """Whether the shipped records stand in for the cells that this store lacks."""
    illegible: tuple[str, ...] = ()
    """The recipes whose encoder can't read the data. None of them is recommended."""
    tables: tuple[Table, ...]
    entries: tuple[Entry, ...]

    @property
    def has_other_data(self) -> bool:
        return any(change.startswith("data") for change in self.changes)

    @property
    def stem(self) -> str:
        """How the suite's files are named in a store."""
        return f"{self.name}-{content_key(self.changes)[:6]}" if self.changes else self.name

    @property
    def cell_keys(self) -> set[tuple[str, str, str]]:
        return {entry.key for entry in self.entries}


def default_name(suite_file: Path) -> str:
    """The name of a suite whose file has no `name` key."""
    return re.sub(r"\W", "_", suite_file.stem)


_LATER_AXES = {"shots": ALL, "domain": ALL, "calibration": "split", "perturbation": "none"}
_RULES_OF_FORMAT_1: dict[str, RuleReads] = {
    "ind_quantile": "in-domain rows",
    "by_intents": "in-domain rows",
    "val_ind_f1": "OOD rows",
    "val_ood_f1": "OOD rows",
    "test_oracle": "test rows",
    "test_deciles": "test rows",
}


def upgraded(content: dict[str, Any]) -> dict[str, Any]:
    """A stored manifest in today's format."""
    entries = []
    for entry in content["entries"]:
        entry = entry | {"names": _LATER_AXES | entry["names"]}
        if content["format"] == 1:
            rule = spelling.parse(entry["names"]["threshold"])["name"]
            entry["rule_reads"] = _RULES_OF_FORMAT_1.get(rule, "nothing")
        entries.append(entry)
    return content | {"format": 2, "entries": entries}
