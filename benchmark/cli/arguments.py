"""Every command and flag. This module imports nothing heavy, so `--help` answers at once.

A flag is stored under the name of its keyword in `api`.
"""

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
DATA_HELP = "a file, a folder, hf://owner/name, or a data set's name"


class _Once(argparse.Action):
    """Stores a value, and refuses a second one, which argparse would let replace the first."""

    given: Any = None

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: Any, values: Any, flag: str | None = None
    ) -> None:
        if self.given not in (None, values):
            parser.error(f"{flag} takes one value, and is given twice")
        self.given = values
        setattr(namespace, self.dest, values)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _Once)

    def add_repeatable(self, flag: str, metavar: str, meaning: str, **options: Any) -> None:
        meaning += "; repeatable"
        self.add_argument(flag, action="append", metavar=metavar, help=meaning, **options)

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


def parse(argv: Sequence[str] | None) -> tuple[str, dict[str, Any]]:
    """Return the command's name and its keywords. A flag with no value or default is left out."""
    top = _parser()
    arguments, rest = top.parse_known_args(argv)
    options = {name: value for name, value in vars(arguments).items() if value is not None}
    # argparse leaves over the items of a list that follow a flag, as in `predict DIR --flag TEXT`.
    lists = [name for name in ("texts", "suites", "parts") if name in options]
    if rest and (not lists or any(item.startswith("--") for item in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    for name in lists:
        options[name] += rest
    how_to_read = reading.take_from(options)
    if how_to_read and "data" not in options:
        top.error(f"{reading.flag(next(iter(how_to_read)))} goes with --data")
    return options.pop("command"), options | how_to_read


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


def _cells(command: _Parser) -> None:
    """Add the flags that pick and change a suite's cells."""
    command.add_repeatable("--data", "PATH", f"use this data in every cell: {DATA_HELP}")
    reading.add_flags(command)
    command.add_argument("--seeds", type=count, metavar="N", help="take the first N seeds")
    command.add_repeatable("--only", "KEY=VALUE", "keep the cells that fit, such as scorer=knn")
    meaning = "change the suite, such as loss.epochs=2 or encoder.vectors=glove"
    command.add_repeatable("--set", "KEY=VALUE", meaning, dest="settings")
    _plugins(command)


def _training(command: _Parser) -> None:
    """Add the flags that `run` and `export` share."""
    _cells(command)
    add = command.add_argument
    add("--jobs", type=count, default=1, metavar="N", help="workers on this machine (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="join a running dask scheduler")
    add("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add("--precision", default="auto", choices=["auto", "fp32", "bf16"], help="for training")
    add("--results", type=Path, default=paths.RESULTS, metavar="DIR", help="default: %(default)s")


def _plugins(command: _Parser) -> None:
    meaning = "run this file, and add its scorers, losses and encoders"
    command.add_repeatable("--plugin", "FILE.py", meaning, dest="plugins")


def _run(command: _Parser) -> None:
    add = command.add_argument
    add("suite", help=SUITE_HELP)
    _training(command)
    add("--with-reference", action="store_true", help="take what it can from the shipped records")
    add("--time-limit", type=duration, metavar="90m", help="stop after the epoch that passes it")
    add("--dry-run", action="store_true", help="print the cells, the trainings and what is done")


def _report(command: _Parser) -> None:
    add = command.add_argument
    add("suites", nargs="*", metavar="SUITE", help="default: the papers' four tables, and yours")
    add("--all", action="store_true", help="add every study, as an appendix")
    meaning = "test against this row (default: for added rows, the best rival on validation)"
    add("--baseline", metavar="ROW", help=meaning)
    command.add_repeatable("--rows", "ROW", "show this row, named as its table prints it, or `all`")
    add("--results", type=Path, metavar="DIR", help="read this store alone")
    add("--out", type=Path, default=paths.REPORT, metavar="DIR", help="default: %(default)s")
    add("--latex", action="store_true", help="also write LaTeX, and print it")
    add("--csv", action="store_true", help="also write cells.csv and the other CSV files")
    add("--html", action="store_true", help="also write one self-contained page")
    add("--no-figures", dest="figures", action="store_false", help="tables only, which is quicker")
    meaning = "print one screen: your latest table, the recommended method and where the files are"
    add("--summary", action="store_true", help=meaning)


def _splits(command: _Parser) -> None:
    add = command.add_argument
    add("suite", help=SUITE_HELP)
    add("--out", type=Path, required=True, metavar="DIR", help="the folder for rows.csv")
    _cells(command)


def _submit(command: _Parser) -> None:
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


def _audit(command: _Parser) -> None:
    command.add_argument("data", nargs="+", help=f"{DATA_HELP}; repeatable")
    command.add_argument(
        "--json", dest="as_json", action="store_true", help="print one JSON object"
    )
    reading.add_flags(command)


def _export(command: _Parser) -> None:
    add = command.add_argument
    add("suite", nargs="?", help=f"{SUITE_HELP} (default: one recipe of detector.yaml)")
    _training(command)
    add("--out", type=Path, required=True, metavar="DIR", help="the detector's folder")
    meaning = "a labelled, random sample of real queries, to learn from and calibrate on"
    command.add_repeatable("--traffic", "LOG", meaning)
    meaning = f"{BUDGET_HELP} (default: %(default)s)"
    add("--max-false-rejects", type=share, default=0.05, metavar="SHARE", help=meaning)
    meaning = "leave the training sentences out"
    add("--no-sentences", dest="sentences", action="store_false", help=meaning)
    meaning = "on rows set aside, or on cross-validated scores (default: the suite's own key)"
    add("--calibration", choices=["split", "cross"], help=meaning)
    add("--onnx", action="store_true", help="write a detector that needs no torch")
    add("--int8", action="store_true", help="as --onnx, with 8-bit weights: smaller and faster")


def _errors(command: _Parser) -> None:
    add = command.add_argument
    add("suite", help="a stored suite")
    command.add_repeatable("--only", "KEY=VALUE", "keep the cells that fit, such as scorer=knn")
    add("--results", type=Path, metavar="DIR", help="read this store alone")


def _detector(command: _Parser) -> None:
    command.add_argument("detector", type=Path, metavar="DIR", help="a folder that export wrote")
    _plugins(command)


def _predict(command: _Parser) -> None:
    _detector(command)
    command.add_argument("texts", nargs="*", metavar="TEXT", help="default: standard input's lines")
    command.add_argument("--device", default="cpu", help="cpu, cuda or cuda:N")


def _review(command: _Parser) -> None:
    _detector(command)
    add = command.add_argument
    command.add_repeatable("--data", "LOG", QUERIES_HELP, required=True)
    add("--out", type=Path, required=True, metavar="FILE.csv", help="the spreadsheet to fill in")
    add("--size", type=count, default=300, metavar="N", help="how many (default: %(default)s)")
    reading.add_flags(command)


def _evaluate(command: _Parser) -> None:
    _detector(command)
    add = command.add_argument
    command.add_repeatable("--data", "PATH", f"labelled rows: {DATA_HELP}", required=True)
    add("--json", dest="as_json", action="store_true", help="print one JSON object")
    add("--against", type=Path, metavar="OLD_DIR", help="show what changed from this detector")
    meaning = "exit with 1 unless this holds, such as 'ood_recall>=60%%'"
    command.add_repeatable("--require", "BOUND", meaning)
    meaning = f"default: {paths.TRADE_OFF}, or none with --json"
    add("--plot", type=Path, metavar="FILE", help=meaning)
    reading.add_flags(command)


def _calibrate(command: _Parser) -> None:
    _detector(command)
    add = command.add_argument
    meaning = "labelled traffic (default: the scores kept at export)"
    command.add_repeatable("--data", "PATH", meaning)
    meaning = f"{BUDGET_HELP} (default: as before)"
    add("--max-false-rejects", type=share, metavar="SHARE", help=meaning)
    add("--out", type=Path, required=True, metavar="NEW_DIR", help="the new detector's folder")
    reading.add_flags(command)


def _discover(command: _Parser) -> None:
    _detector(command)
    add = command.add_argument
    command.add_repeatable("--data", "LOG", QUERIES_HELP, required=True)
    add("--out", type=Path, default=paths.DISCOVERED, metavar="FILE", help="default: %(default)s")
    meaning = "the fewest distinct queries in a cluster (default: %(default)s)"
    add("--min-size", type=count, default=5, metavar="N", help=meaning)
    add("--json", dest="as_json", action="store_true", help="print one JSON object")
    reading.add_flags(command)


def _serve(command: _Parser) -> None:
    _detector(command)
    add = command.add_argument
    add("--host", default="127.0.0.1", help="default: %(default)s, which is this machine alone")
    add("--port", type=int, default=8000, help="default: %(default)s; 0 takes a free one")
    meaning = "also answer requests to this name, such as a proxy's"
    command.add_repeatable("--allow-host", "NAME", meaning, dest="allow_hosts")
    add("--open", action="store_true", help="listen beyond this machine with no token")
    add("--log-texts", action="store_true", help="log each query with its answer")
    add("--device", default="cpu", help="cpu, cuda or cuda:N")


def _speed(command: _Parser) -> None:
    add = command.add_argument
    add("parts", nargs="*", metavar="PART", help="default: all of them; see docs/performance.md")
    meaning = "the file that keeps the measurements (default: %(default)s)"
    add("--out", type=Path, default=Path("runs/speed.json"), metavar="FILE", help=meaning)
