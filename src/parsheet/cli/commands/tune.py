"""`parsheet tune`."""

import argparse

from parsheet.cli import options, status, terminal
from parsheet.cli.output import show_answer
from parsheet.cli.progress import ProgressBar

ORDER = 95


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "tune", run, "change a game, or draft its reels, until it meets targets")
    options.add_game(parser)
    parser.add_argument("-o", "--output", metavar="GAME.yaml", help="the file to write (default: only show the change)")
    parser.add_argument("--force", action="store_true", help="replace that file, or a variant, if it exists")
    parser.add_argument("--as-variant", metavar="NAME", help="add a variant, and leave the game itself as it is")
    targets = parser.add_argument_group("targets, over the file's own; one end of a range may be left out")
    targets.add_argument(
        "--rtp", metavar="R,...", type=_words, action="extend", default=[], help="such as 94%%; several make variants"
    )
    targets.add_argument("--tolerance", metavar="T", help="of the return (default: 0.005%%; if simulated, 0.2%%)")
    targets.add_argument("--hit-rate", metavar="A..B", help="such as 33%%..35%%")
    targets.add_argument("--sd", metavar="A..B", help="the standard deviation, in stakes")
    targets.add_argument("--top-award", metavar="A..B", help="its odds, as the N of 1 in N, such as 1M..5M")
    targets.add_argument("--cap", metavar="A..B", help="the chance of reaching it, such as 1/10000000..")
    for flag, says in (
        ("--mark", "the chance that a round has a mark, such as trigger=1/230..1/170"),
        ("--band", "the chance of a total in a range of bets, such as 100..1000=1/3000..1/1000"),
        ("--frequency", "of a label or a mark in a round, such as bonus=1/150..1/100"),
        ("--share", "a label's part of the whole return, such as bonus=20%%..25%%"),
    ):
        targets.add_argument(flag, metavar="NAME=A..B", type=_named, action="append", default=[], help=says)
    means = parser.add_argument_group("what moves and what holds")
    for flag, metavar, says in (
        ("--move", "WHAT,...", "reels, weights or pays, each with :SLOT if need be; chances, or one by name; price"),
        ("--keep", "SYMBOL,...", "symbols, groups or outcomes to leave as they are"),
    ):
        means.add_argument(flag, metavar=metavar, type=_words, action="extend", default=[], help=says)
    means.add_argument("--restack", action="store_true", help="let a stack become a stack of another symbol")
    options.add_seed(parser, 1)
    options.add_budget(parser, "the most work for one analysis, and for a search that gets no nearer")
    options.add_format(parser)


def _words(written: str) -> list[str]:
    return [each.strip() for each in written.split(",") if each.strip()]


def _named(written: str) -> tuple[str, str]:
    name, _, span = written.rpartition("=")
    if not name.strip():
        raise argparse.ArgumentTypeError(f"write a name, = and a range, such as bonus=1%..2%, not {written!r}")
    return name.strip(), span


def run(args: argparse.Namespace) -> int:
    from parsheet.cli.views.tuning import shortfalls, tuned_lines

    names = "tolerance hit_rate sd top_award cap move keep restack play as_variant output force seed budget"
    given = {name: getattr(args, name) for name in names.split() if getattr(args, name) is not None}
    given |= {name: dict(getattr(args, name)) for name in ("mark", "frequency", "share", "band")}
    game = options.game_of(args)
    with ProgressBar() as progress:
        tuned = game.tune(args.rtp, progress=progress, **given)
    show_answer(tuned, args.format, lambda: tuned_lines(game.name, tuned))
    for each in shortfalls(tuned):
        terminal.tell(each, terminal.Styled("not met: ", "bold red"))
    return status.INTERRUPTED if tuned.interrupted else status.DONE if tuned.met else status.NOT_MET
