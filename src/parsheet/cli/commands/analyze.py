"""`parsheet analyze`."""

import argparse

from parsheet.api import BUDGET, Game
from parsheet.cli import options, status, terminal
from parsheet.cli.output import show_result
from parsheet.errors import GameError
from parsheet.results import FORMAT, plain
from parsheet.runtime.notices import Kind, warned

ORDER = 20


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "analyze", run, "work out a game's odds, exactly where that can be done")
    options.add_game(parser)
    options.add_distribution(parser)
    parser.add_argument("--tables", action="store_true", help="add counts and chances reel by reel; shorten no table")
    parser.add_argument("--exact", action="store_true", help="refuse to simulate a figure that is out of reach")
    options.add_budget(parser, f"the work to spend before simulating instead (default: {BUDGET:g})")
    options.add_precision(parser, "work until the return is this sure, such as 0.01%%; --budget is then the most")
    options.add_strategy(parser)
    options.add_scheduler(parser)
    parser.add_argument("--values", action="store_true", help="list what each option of each choice is worth")
    parser.add_argument("--hand", metavar="CARDS", help='each option for these first cards, as "AS KS QS JS 2D"')
    parser.add_argument("--sweep", metavar="NAME=A..B", help="tabulate and plot a figure against a param")
    parser.add_argument("--steps", metavar="N", type=options.count, help="the number of equal steps in the sweep")
    parser.add_argument("--figure", metavar="PATH", help="the figure to sweep, such as sd or labels.bonus.rtp")
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    if args.sweep is not None:
        from parsheet.cli.sweep import run_sweep

        return run_sweep(args)
    if args.steps or args.figure:
        raise GameError("--steps and --figure go with --sweep NAME=A..B")
    model = options.model_of(args)
    if args.hand is not None:
        from parsheet.cli.views.strategy import hand_lines

        found = Game(model).hand(args.hand, play=args.play, budget=args.budget or BUDGET)
        terminal.show_json({"format": FORMAT, **plain(found)}) if args.format == "json" else terminal.show(
            hand_lines(found)
        )
        return status.DONE
    result = options.called(Game(model).analyze, args)
    show_result(model, result, args.format, tables=args.tables, values=args.values)
    return status.NOT_MET if warned(result.warnings, Kind.IMPRECISE) else status.DONE
