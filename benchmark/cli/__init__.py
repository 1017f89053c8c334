"""The command line. It parses the flags, runs one of `commands`, and turns errors into one line."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import Any, TextIO

from benchmark.cli.arguments import parse
from benchmark.core.errors import InputError
from benchmark.core.terminal import inert

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    command, options = parse(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    log, handler = logging.getLogger("benchmark"), _LogPrinter()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        from benchmark.cli import commands

        with redirect_stdout(_EscapingStream(sys.stdout)):
            return FAILED if getattr(commands, f"{command}_command")(**options) is False else DONE
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except (InputError, OSError) as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("there is not enough memory for this input")
    except ModuleNotFoundError as error:
        return _refuse(
            f"{command} needs the module {error.name}, which this install lacks. For the "
            "whole install, run `pip install .` in a clone"
        )
    except KeyboardInterrupt:
        if command in ("run", "export"):
            print(
                "Interrupted. Finished work is kept, and the same command resumes.", file=sys.stderr
            )
        return INTERRUPTED
    finally:
        log.removeHandler(handler)


def _refuse(cause: str) -> int:
    print("error:", *inert(cause).splitlines(), file=sys.stderr)
    return BAD_INPUT


class _EscapingStream:
    """Wraps standard output, and escapes the control characters of all that is printed."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        self.stream.write(inert(text))
        return len(text)


class _LogPrinter(logging.Handler):
    """Prints to standard error, and each warning only once however many trainings raise it."""

    def __init__(self) -> None:
        super().__init__(logging.INFO)
        self.warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = inert(record.getMessage())
        if record.levelno < logging.WARNING:
            print(message, file=sys.stderr)
        elif message not in self.warned:
            self.warned.add(message)
            print(f"warning: {message}", file=sys.stderr)
