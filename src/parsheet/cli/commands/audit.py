"""`parsheet audit`."""

import argparse

from parsheet.cli import options, status
from parsheet.cli.output import show_answer

ORDER = 64


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "audit", run, "test a machine's meters or its log against the game")
    options.add_game(parser)
    parser.add_argument("--rounds", metavar="N", type=options.count, help="the rounds that the machine played")
    parser.add_argument("--staked", metavar="X", type=options.coins, help="their total stake (default: the game's)")
    parser.add_argument("--paid", metavar="X", type=options.coins, help="what they paid in all")
    parser.add_argument("--log", metavar="FILE", help="in place of those, a CSV file or workbook with a row a round")
    parser.add_argument("--paid-column", metavar="NAME", help="the log's column of wins")
    parser.add_argument("--staked-column", metavar="NAME", help="the log's column of stakes")
    parser.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the log's decimal mark: . or ,")
    parser.add_argument("--confidence", metavar="PERCENT", type=_percent, default=99.0, help="(default: 99)")
    options.add_budget(parser)
    options.add_strategy(parser)
    options.add_format(parser)


def _percent(written: str) -> float:
    return float(options.coins(written.strip().removesuffix("%")))


def run(args: argparse.Namespace) -> int:
    from parsheet.cli.views.audit import audit_lines

    found = options.called(options.game_of(args).audit, args)
    show_answer(found, args.format, lambda: audit_lines(found))
    return status.DONE if found.consistent else status.NOT_MET
