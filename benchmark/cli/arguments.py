"""Every command and flag. This module imports nothing heavy, so `--help` answers at once."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from benchmark import __version__
from benchmark.cli import reading
from benchmark.core import paths
from benchmark.core.spelling import share
from benchmark.core.terminal import inert

SUITE_HELP = "a YAML file, or the name of a shipped suite"
BUDGET_HELP = "the share of in-domain texts that may be rejected, such as 0.05 or 5%%"
QUERIES_HELP = "queries: one a line, or a table's column"
DATA_HELP = "a file, a folder, hf://owner/name, or a data set's name; repeatable"


class _Once(argparse.Action):
    """Stores a value, and refuses a second one, which argparse would let replace the first."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, values: Any, flag: str | None = None
    ) -> None:
        given = vars(namespace).setdefault("given_once", {})
        if given.setdefault(self.dest, values) != values:
            parser.error(f"{flag} takes one value, and is given twice")
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {inert(message)}. See {self.prog} --help\n")


def count(text: str) -> int:
    """A whole number from 1 up."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def duration(text: str) -> float:
    """Seconds, from a text such as `45s`, `90m` or `1h30m`."""
    piece = r"(\d+(?:\.\d+)?)([smh])"
    if not re.fullmatch(f"(?:{piece})+", text):
        raise argparse.ArgumentTypeError(f"expected a time such as 45s, 90m or 1h30m, not {text!r}")
    units = {"s": 1, "m": 60, "h": 3600}
    return sum(float(number) * units[unit] for number, unit in re.findall(piece, text))


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The arguments, with the options for reading data gathered under `reading`."""
    top = _parser()
    arguments, rest = top.parse_known_args(argv)
    # argparse leaves over the items of a list that follow a flag, as in `predict DIR --flag TEXT`.
    listed = [name for name in ("texts", "suites", "parts") if name in arguments]
    if rest and (not listed or any(item.startswith("--") for item in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    for name in listed:
        setattr(arguments, name, [*getattr(arguments, name), *rest])
    arguments.reading = reading.given(arguments)
    if arguments.reading and arguments.data is None:
        top.error(f"{reading.flag(next(iter(arguments.reading)))} goes with --data")
    return arguments


def _parser() -> argparse.ArgumentParser:
    top = _Parser(prog="python -m benchmark", description="Out-of-domain intent detection.")
    top.add_argument("--version", action="version", version=__version__)
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, add_arguments, summary in [
        ("run", _run, "run the cells of a suite that the store lacks, and print its tables"),
        ("report", _report, "turn stored records into tables, verdicts and figures"),
        ("splits", _splits, "write a suite's exact rows, for a method that runs elsewhere"),
        ("submit", _submit, "add a file of scores or answers to a suite's tables"),
        ("errors", _errors, "show what a method gets wrong, and where two methods disagree"),
        ("list", _plugins, "list the suites, data sets, encoders, losses, scorers and rules"),
        ("audit", _audit, "say what is wrong with a data set"),
        ("export", _export, "train a detector on your intents, and save it"),
        ("predict", _predict, "ask a saved detector, and print one JSON line for each text"),
        ("review", _review, "draw a random sample of a log into a spreadsheet, to be labelled"),
        ("evaluate", _evaluate, "measure a saved detector on labelled rows"),
        ("calibrate", _calibrate, "copy a detector with another budget, or set it on real traffic"),
        ("discover", _discover, "find candidate intents among the queries that a detector rejects"),
        ("serve", _serve, "answer with a saved detector over HTTP"),
        ("speed", _speed, "time the harness beside plain implementations"),
    ]:
        add_arguments(commands.add_parser(name, help=summary, description=summary))
    return top


def cell_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """What picks and changes a suite's cells, by the names that the Python functions give it."""
    from benchmark.data.dataset import Dataset

    data = None if arguments.data is None else Dataset.named_by(arguments.data, **arguments.reading)
    renamed = {"data": data, "settings": arguments.set, "plugins": arguments.plugin}
    return renamed | {"seeds": arguments.seeds, "only": arguments.only}


def suite_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """What `run` and `export` share."""
    same = ("jobs", "scheduler", "device", "precision", "results")
    return cell_options(arguments) | {name: getattr(arguments, name) for name in same}


def _cells(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--data", action="append", metavar="PATH", help=f"use this data in every cell: {DATA_HELP}")
    reading.add_flags(command)
    add("--seeds", type=count, metavar="N", help="take the first N seeds")
    for flag, meaning in {
        "--only": "keep the cells that fit, such as scorer=knn",
        "--set": "change the suite, such as loss.epochs=2 or encoder.vectors=glove",
    }.items():
        add(flag, action="append", default=[], metavar="KEY=VALUE", help=f"{meaning}; repeatable")
    _plugins(command)


def _suite(command: argparse.ArgumentParser) -> None:
    _cells(command)
    add = command.add_argument
    add("--jobs", type=count, default=1, metavar="N", help="workers on this machine (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="join a running dask scheduler")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add("--precision", default="auto", choices=["auto", "fp32", "bf16"], help="for training")
    add("--results", type=Path, default=paths.RESULTS, metavar="DIR", help="default: %(default)s")


def _plugins(command: argparse.ArgumentParser) -> None:
    meaning = "run this file, and add its scorers, losses and encoders; repeatable"
    command.add_argument("--plugin", action="append", default=[], metavar="FILE.py", help=meaning)


def _run(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suite", help=SUITE_HELP)
    _suite(command)
    add("--with-reference", action="store_true", help="take what it can from the shipped records")
    add("--time-limit", type=duration, metavar="90m", help="stop after the epoch that passes it")
    add("--dry-run", action="store_true", help="print the cells, the trainings and what is done")


def _report(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suites", nargs="*", metavar="SUITE", help="default: the papers' four tables, and yours")
    add("--all", action="store_true", help="add every study, as an appendix")
    meaning = "test against this row (default: for added rows, the best rival on validation)"
    add("--baseline", metavar="ROW", help=meaning)
    meaning = "show this row, named as its table prints it, or `all`; repeatable"
    add("--rows", action="append", default=[], metavar="ROW", help=meaning)
    add("--results", type=Path, metavar="DIR", help="read this store alone")
    add("--out", type=Path, default=paths.REPORT, metavar="DIR", help="default: %(default)s")
    add("--latex", action="store_true", help="also write LaTeX, and print it")
    add("--csv", action="store_true", help="also write cells.csv and the other CSV files")
    add("--html", action="store_true", help="also write one self-contained page")
    add("--no-figures", action="store_true", help="tables only, which is quicker")
    meaning = "print one screen: your latest table, the recommended method and where the files are"
    add("--summary", action="store_true", help=meaning)


def _splits(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suite", help=SUITE_HELP)
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for rows.csv")
    _cells(command)


def _submit(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suite", help=SUITE_HELP)
    add("file", type=Path, help="a CSV file with id, intent, and score or rejected")
    add("--name", required=True, help="what tables call the method")
    meaning = "what a higher score means (default: ood, unless the answers look reversed)"
    add("--higher-is", choices=["ood", "in-domain"], help=meaning)
    meaning = "the scores' decimal mark, where a score such as 1,234 leaves it open"
    add("--decimal", choices=["point", "comma"], help=meaning)
    add("--results", type=Path, default=paths.RESULTS, metavar="DIR", help="default: %(default)s")
    _cells(command)


def _audit(command: argparse.ArgumentParser) -> None:
    command.add_argument("data", nargs="+", help=DATA_HELP)
    command.add_argument("--json", action="store_true", help="print one JSON object")
    reading.add_flags(command)


def _export(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suite", nargs="?", help=f"{SUITE_HELP} (default: one recipe of detector.yaml)")
    _suite(command)
    add("--out", type=Path, required=True, metavar="DIR", help="the detector's folder")
    meaning = (
        "a labelled, random sample of real queries, to learn from and calibrate on; repeatable"
    )
    add("--traffic", action="append", metavar="LOG", help=meaning)
    meaning = f"{BUDGET_HELP} (default: %(default)s)"
    add("--max-false-rejects", type=share, default=0.05, metavar="SHARE", help=meaning)
    add("--no-sentences", action="store_true", help="leave the training sentences out")
    meaning = "on rows set aside, or on cross-validated scores (default: the suite's own key)"
    add("--calibration", choices=["split", "cross"], help=meaning)
    add("--onnx", action="store_true", help="write a detector that needs no torch")
    add("--int8", action="store_true", help="as --onnx, with 8-bit weights: smaller and faster")


def _errors(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("suite", help="a stored suite")
    meaning = "keep the cells that fit, such as scorer=knn; repeatable"
    add("--only", action="append", default=[], metavar="KEY=VALUE", help=meaning)
    add("--results", type=Path, metavar="DIR", help="read this store alone")


def _detector(command: argparse.ArgumentParser) -> None:
    command.add_argument("detector", type=Path, metavar="DIR", help="a folder that export wrote")
    _plugins(command)


def _predict(command: argparse.ArgumentParser) -> None:
    _detector(command)
    command.add_argument("texts", nargs="*", metavar="TEXT", help="default: standard input's lines")
    command.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")


def _review(command: argparse.ArgumentParser) -> None:
    _detector(command)
    add = command.add_argument
    add("--data", action="append", required=True, metavar="LOG", help=QUERIES_HELP)
    add("--out", type=Path, required=True, metavar="FILE.csv", help="the spreadsheet to fill in")
    add("--size", type=count, default=300, metavar="N", help="how many (default: %(default)s)")
    reading.add_flags(command)


def _evaluate(command: argparse.ArgumentParser) -> None:
    _detector(command)
    add = command.add_argument
    add(
        "--data", action="append", required=True, metavar="PATH", help=f"labelled rows: {DATA_HELP}"
    )
    add("--json", action="store_true", help="print one JSON object")
    add("--against", type=Path, metavar="OLD_DIR", help="show what changed from this detector")
    meaning = "exit with 1 unless this holds, such as 'ood_recall>=60%%'; repeatable"
    add("--require", action="append", default=[], metavar="BOUND", help=meaning)
    add(
        "--plot", type=Path, metavar="FILE", help=f"default: {paths.TRADE_OFF}, or none with --json"
    )
    reading.add_flags(command)


def _calibrate(command: argparse.ArgumentParser) -> None:
    _detector(command)
    add = command.add_argument
    add(
        "--data",
        action="append",
        metavar="PATH",
        help="labelled traffic (default: the scores kept at export)",
    )
    add(
        "--max-false-rejects",
        type=share,
        metavar="SHARE",
        help=f"{BUDGET_HELP} (default: as before)",
    )
    add("--out", type=Path, required=True, metavar="NEW_DIR", help="the new detector's folder")
    reading.add_flags(command)


def _discover(command: argparse.ArgumentParser) -> None:
    _detector(command)
    add = command.add_argument
    add("--data", action="append", required=True, metavar="LOG", help=QUERIES_HELP)
    add("--out", type=Path, default=paths.DISCOVERED, metavar="FILE", help="default: %(default)s")
    meaning = "the fewest distinct queries in a cluster (default: %(default)s)"
    add("--min-size", type=count, default=5, metavar="N", help=meaning)
    add("--json", action="store_true", help="print one JSON object")
    reading.add_flags(command)


def _serve(command: argparse.ArgumentParser) -> None:
    _detector(command)
    add = command.add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s, which is this machine alone")
    add("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")
    meaning = "also answer requests to this name, such as a proxy's; repeatable"
    add("--allow-host", action="append", default=[], metavar="NAME", help=meaning)
    add("--open", action="store_true", help="listen beyond this machine with no token")
    add("--log-texts", action="store_true", help="log each query with its answer")
    add("--device", default="cpu", help="cpu, cuda or cuda:N")


def _speed(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("parts", nargs="*", metavar="PART", help="default: all of them; see docs/performance.md")
    meaning = "the file that keeps the measurements (default: %(default)s)"
    add("--out", type=Path, default=Path("runs/speed.json"), metavar="FILE", help=meaning)
