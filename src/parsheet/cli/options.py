"""The options that several commands share, and how their values are read."""

import argparse
import os
import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from glob import glob
from inspect import signature
from typing import Any, TypeAlias, TypeVar

from parsheet.api import BUDGET, Game
from parsheet.cli.progress import ProgressBar
from parsheet.errors import GameError
from parsheet.gamefile.loader import load_model
from parsheet.gamefile.nodes import parse, read_number, read_share
from parsheet.model.game import Model
from parsheet.model.values import Value

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
_Answer = TypeVar("_Answer")
_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9, "t": 10**12}


def add_command(
    subparsers: Subparsers, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    parser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    return parser


def add_game(parser: argparse.ArgumentParser, *, play: bool = True, several: bool = False) -> None:
    """GAME, `--variant`, `--set` and `--play`. `model_of` and `game_of` read the first three."""
    parser.add_argument("game", metavar="GAME", nargs="+" if several else None, help="a game file or a built-in game")
    parser.add_argument("--variant", metavar="NAME", help="one of the file's variants")
    parser.add_argument(
        "--set", metavar="NAME=VALUE", type=setting, action="append", default=[], help="give a param another value"
    )
    if play:
        parser.add_argument("--play", metavar="NAME", help="only this play or race")


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "json"), default="text", help="how to print the result")


def add_seed(parser: argparse.ArgumentParser, default: int | None = None) -> None:
    said = "a new one, which is printed" if default is None else default
    parser.add_argument("--seed", metavar="S", type=int, default=default, help=f"the random seed (default: {said})")


def add_workers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--workers", metavar="W", type=count, help="threads to play on (default: one for each core)")


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="share the work out on this Dask cluster")


def add_distribution(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--distribution", action="store_true", help="list the chance of every total win")


def add_budget(parser: argparse.ArgumentParser, says: str = "the work, as in analyze") -> None:
    parser.add_argument("--budget", metavar="SECONDS", type=seconds, default=BUDGET, help=says)


def add_precision(parser: argparse.ArgumentParser, says: str) -> None:
    parser.add_argument("--precision", metavar="P", type=_precision, help=says)


def _precision(written: str) -> float:
    share = read_share(written.strip()) or 0
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError(f"{written!r} is not a share between 0 and 1, such as 0.01% or 0.0001")
    return float(share)


def add_strategy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strategy", metavar="FUNCTION", help="a function of the rules that makes every choice")


def model_of(args: argparse.Namespace) -> Model:
    return load_model(args.game, args.variant, dict(args.set))


def called(method: Callable[..., _Answer], args: argparse.Namespace, **given: Any) -> _Answer:
    """Call a method of `Game` under a progress bar, with each option that has the name of one of its arguments."""
    named = {name: value for name, value in vars(args).items() if name in signature(method).parameters}
    with ProgressBar() as progress:
        return method(**named | {"progress": progress} | given)


def game_of(args: argparse.Namespace) -> Game:
    return Game(model_of(args))


def expanded(names: Iterable[str]) -> list[str]:
    """With the files that each pattern such as `*.yaml` matches, since Windows's shells leave that to the program."""
    return [found for name in names for found in (not os.path.exists(name) and sorted(glob(name))) or [name]]


def setting(written: str) -> tuple[str, Value]:
    """`NAME=VALUE`, the value being read as a game file's would be."""
    name, _, value = written.partition("=")
    if not name.strip() or not value.strip():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, such as lines=5, not {written!r}")
    try:
        return name.strip(), parse(value, "--set").value()
    except GameError as error:
        raise argparse.ArgumentTypeError(f"in {written!r}, {error.cause}") from None


def count(written: str) -> int:
    """A whole number of 1 or more: `1000000`, `1_000_000`, `1,000,000`, `1e6`, `10**6`, `1M`."""
    text = written.strip().lower().replace("_", "")
    if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
        text = text.replace(",", "")
    text = re.sub(r"^10(?:\*\*|\^)", "1e", text)
    suffix = text[-1:] if text[-1:] in _MULTIPLES else ""
    number = read_number(text.removesuffix(suffix))
    found = Fraction(number or 0) * _MULTIPLES[suffix]
    if found.denominator != 1 or not 1 <= found <= 10**18:
        raise argparse.ArgumentTypeError(f"{written!r} is not a whole number from 1 to 1e18, such as 5000, 1e9 or 10M")
    return int(found)


def coins(written: str) -> Fraction:
    """An amount of 0 or more: `20`, `12.50`, `1,000`, `1e6`."""
    text = written.strip().replace("_", "")
    number = read_number(text.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text) else text)
    if number is None or not 0 <= number <= 10**30:
        raise argparse.ArgumentTypeError(f"{written!r} is not an amount, such as 200 or 12.50")
    return Fraction(number)


def seconds(written: str) -> float:
    number = read_number(written.strip().removesuffix("s"))
    if number is None or not 0 <= number <= 10**12:
        raise argparse.ArgumentTypeError(f"{written!r} is not a number of seconds, such as 30")
    return float(number)
