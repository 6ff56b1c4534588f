"""The command line. Each command is a module of `commands`; this package alone prints."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from parsheet.cli import commands, status, terminal
from parsheet.errors import GameError, cause_of


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would stop working when a new option shares it.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        terminal.complain(f"{message}; see `{self.prog} --help`")
        sys.exit(status.BAD_INPUT)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        terminal.show([f"parsheet {version('parsheet')}"])
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="parsheet",
        description="Write a game of chance down once; get its exact odds and a simulation that checks them.",
        epilog="To begin: parsheet analyze lobstermania",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in commands.modules():
        command.register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    terminal.prepare()
    try:
        try:
            return _run(argv)
        finally:
            terminal.write("")
    except GameError as error:
        terminal.complain(str(error))
    except MemoryError:
        terminal.complain("there is not enough memory for this")
    except KeyboardInterrupt:
        terminal.tell("interrupted")
        return status.INTERRUPTED
    except OSError as error:
        _discard_output()
        if isinstance(error, BrokenPipeError):
            return status.CLOSED_PIPE
        terminal.complain(f"{error.filename or 'cannot write the output'}: {cause_of(error)}")
    return status.BAD_INPUT


def _run(argv: Sequence[str] | None) -> int:
    parser = build_parser()
    try:
        args = parser.parse_args(argv)
    except SystemExit as stop:
        return int(stop.code or status.DONE)
    if "run" not in args:
        parser.print_help(sys.stderr)
        return status.BAD_INPUT
    return int(args.run(args) or status.DONE)


def _discard_output() -> None:
    """Python flushes standard output as it exits, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
