"""`parsheet simulate`."""

import argparse

from parsheet.api import Game
from parsheet.cli import options, status
from parsheet.cli.output import show_result
from parsheet.runtime.notices import Kind, warned

ORDER = 30


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "simulate", run, "find the same figures by playing many rounds")
    options.add_game(parser)
    parser.add_argument("--rounds", metavar="N", type=options.count, help="such as 5000, 1e9 or 10M (default: 1M)")
    options.add_precision(parser, "play until the return is this sure, such as 0.01%%; --rounds is then the most")
    options.add_seed(parser)
    options.add_workers(parser)
    options.add_scheduler(parser)
    parser.add_argument("--checkpoint", metavar="FILE", help="keep the run in this file, and resume it from there")
    options.add_distribution(parser)
    parser.add_argument("--tables", action="store_true", help="shorten no table")
    options.add_strategy(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    model = options.model_of(args)
    result = options.called(Game(model).simulate, args)
    show_result(model, result, args.format, tables=args.tables)
    if warned(result.warnings, Kind.INTERRUPTED):
        return status.INTERRUPTED
    return status.NOT_MET if warned(result.warnings, Kind.IMPRECISE) else status.DONE
