"""`parsheet bankroll`."""

import argparse

from parsheet.cli import options, status
from parsheet.cli.output import show_answer

ORDER = 62


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "bankroll", run, "find the chance of ruin, time played and what is left")
    options.add_game(parser)
    parser.add_argument("--start", metavar="N", type=options.coins, required=True, help="the bankroll, in coins")
    parser.add_argument("--goal", metavar="N", type=options.coins, help="stop on having this many coins or more")
    parser.add_argument("--rounds", metavar="N", type=options.count, help="stop after this many rounds")
    parser.add_argument("--exact", action="store_true", help="refuse to simulate a figure that is out of reach")
    options.add_budget(parser)
    options.add_seed(parser, 1)
    options.add_strategy(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    from parsheet.cli.views.bankroll import bankroll_lines

    found = options.called(options.game_of(args).bankroll, args)
    show_answer(found, args.format, lambda: bankroll_lines(found))
    return status.DONE
