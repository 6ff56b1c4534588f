"""`parsheet export`."""

import argparse

from parsheet.cli import options, status
from parsheet.cli.output import show_answer

ORDER = 75


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "export", run, "write a game's rounds and weights for a game server")
    options.add_game(parser)
    parser.add_argument("--to", choices=("stake",), required=True, help="the server: stake, for Stake Engine")
    parser.add_argument("-o", "--output", metavar="DIR", required=True, help="the folder to write in")
    parser.add_argument("--bet", metavar="COINS", type=options.coins, help="one bet (default: the plays' smallest)")
    parser.add_argument(
        "--books", metavar="N", type=options.count, default=10_000, help="ordinary rounds to write (default: 10k)"
    )
    parser.add_argument(
        "--events", choices=("plain", "sdk"), default="plain", help="sdk for those that Stake's web SDK plays"
    )
    parser.add_argument("--fit", action="store_true", help="reweight each table to the file's targets")
    options.add_seed(parser, 1)
    options.add_budget(parser)
    options.add_strategy(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    from parsheet.cli.views.export import export_lines

    made = options.called(options.game_of(args).export, args, folder=args.output)
    show_answer(made, args.format, lambda: export_lines(made, args.output))
    return status.DONE
