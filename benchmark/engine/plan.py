"""What is left to do, and in what order."""

from collections.abc import Iterator, Sequence

from benchmark.core.spec import Spec
from benchmark.methods.losses import Loss
from benchmark.results.store import Store
from benchmark.suite.cells import AnyProbe, AnyRule, AnyScorer, Cell, Recipe, Training


class Scoring(Spec):
    """A scorer, and the rules to apply to its scores."""

    scorer: AnyScorer
    rules: tuple[AnyRule, ...]


class Work(Spec):
    """One training, and everything to be measured on it."""

    training: Training
    scorings: tuple[Scoring, ...]
    probes: tuple[AnyProbe, ...]

    @property
    def cells(self) -> int:
        return sum(len(scoring.rules) for scoring in self.scorings)

    def left(self, store: Store) -> "Work | None":
        """Return the part of this work that the store lacks, or whose rows are damaged there.

        A timed training is always run again.
        """
        if self.training.recipe.timed:
            return self
        stored, scorings = store.sound_findings(self.training.key), []
        for scoring in self.scorings:
            key = scoring.scorer.key
            if rules := [rule for rule in scoring.rules if (key, rule.key) not in stored.results]:
                scorings.append(Scoring(scorer=scoring.scorer, rules=tuple(rules)))
        probes = tuple(probe for probe in self.probes if probe.key not in stored.probes)
        if not scorings and not probes:
            return None
        return Work(training=self.training, scorings=tuple(scorings), probes=probes)


def all_work(
    cells: Sequence[Cell], seeds: Sequence[int], leading: Sequence[str] = ()
) -> list[Work]:
    """List the work seed by seed, so that a whole table exists early and then gains seeds.

    The recipes with a key in `leading` come first, in that order. The others go cheapest first.
    """
    by_recipe: dict[str, list[Cell]] = {}
    for cell in cells:
        by_recipe.setdefault(cell.recipe.key, []).append(cell)
    first = [by_recipe.pop(key) for key in leading if key in by_recipe]
    later = sorted(by_recipe.values(), key=lambda group: sum(stage_costs(group[0].recipe)))
    return [*_under_each_seed(first, seeds), *_under_each_seed(later, seeds)]


def _under_each_seed(groups: Sequence[Sequence[Cell]], seeds: Sequence[int]) -> Iterator[Work]:
    """Each group holds the cells of one recipe."""
    scorings = list(map(_scorings, groups))
    for seed in seeds:
        for cells, scoring in zip(groups, scorings, strict=True):
            probes = dict.fromkeys(probe for cell in cells for probe in cell.probes)
            wanted = tuple(probe for probe in probes if probe.seeds is None or seed in probe.seeds)
            training = Training(recipe=cells[0].recipe, seed=seed)
            yield Work(training=training, scorings=scoring, probes=wanted)


def tasks(works: Sequence[Work]) -> list[list[Work]]:
    """Trainings that share their first stage form one task, so that it runs once."""
    groups: dict[str, list[Work]] = {}
    for work in works:
        groups.setdefault(work.training.family, []).append(work)
    return list(groups.values())


def stage_costs(recipe: Recipe) -> list[float]:
    """A rough cost of each stage. The unit is one row through the BiLSTM under cross-entropy."""
    costs = []
    for stage in recipe.losses:
        rows = recipe.task.expected_rows + stage.outside_rows
        costs.append(rows * recipe.encoder.cost * stage.cost * expected_epochs(stage))
    return costs


def expected_epochs(stage: Loss) -> int:
    """Guess how many epochs a stage runs, since it may stop early."""
    return min(stage.epochs, 3 * stage.patience + 5) if stage.patience else stage.epochs


def _scorings(cells: Sequence[Cell]) -> tuple[Scoring, ...]:
    by_scorer: dict[str, list[Cell]] = {}
    for cell in cells:
        by_scorer.setdefault(cell.entry.scorer, []).append(cell)
    return tuple(
        Scoring(scorer=group[0].scorer, rules=tuple(cell.rule for cell in group))
        for group in by_scorer.values()
    )
