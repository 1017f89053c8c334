"""The rows that `submit` and `extends` add to a table, whatever rows the table names."""

from collections import Counter
from collections.abc import Mapping, Sequence

from benchmark.results.entries import METHOD_AXES, Entry, distance, group

Rows = dict[str, list[Entry]]


def added_rows(added: Sequence[Entry], rows: Rows, where: Mapping[str, str]) -> Rows:
    """Return a row for each added method and each rule that the table's other rows use.

    The commonest rule comes first. A method that has none of those rules is shown under the rules
    that it has, unless `where` names a rule. A submitted yes or no stands in every table.
    """
    of_task = {axis: wanted for axis, wanted in where.items() if axis not in METHOD_AXES}
    uses = Counter(entry.rule for members in rows.values() for entry in members)
    methods: Rows = {}
    for entry in added:
        if entry.added_as and distance(entry, of_task) is not None:
            methods.setdefault(entry.added_as, []).append(entry)

    found: Rows = {}
    for method, entries in methods.items():
        shown = [entry for entry in entries if uses[entry.rule] or not entry.has_scores]
        if not shown and "threshold" not in where:
            shown = entries
        shown.sort(key=lambda entry: (entry.is_oracle, -uses[entry.rule]))
        name = f"{method}, added" if method in rows else method
        for place, ((rule,), members) in enumerate(group(shown, ["threshold"]).items()):
            found[f"{name} / {rule}" if place else name] = members
    return found
