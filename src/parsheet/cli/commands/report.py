"""`parsheet report`."""

import argparse

from parsheet.cli import options, status, terminal

ORDER = 60


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "report", run, "write a game's PAR sheet, as a page or a workbook")
    options.add_game(parser)
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the file to write: .html or .xlsx")
    parser.add_argument(
        "--confidence",
        type=int,
        choices=(90, 95, 99),
        default=90,
        help="for the volatility index and ranges (default: 90)",
    )
    parser.add_argument("--rounds", metavar="N", type=_rounds, help="rounds to simulate, or 0 (default: as in check)")
    options.add_seed(parser, 1)
    options.add_workers(parser)
    options.add_budget(parser, "the work for each analysis, as in analyze")
    options.add_strategy(parser)


def _rounds(written: str) -> int:
    return 0 if written == "0" else options.count(written)


def run(args: argparse.Namespace) -> int:
    made = options.called(options.game_of(args).report, args, path=args.output)
    terminal.show([f"Wrote {args.output}"])
    terminal.warn(made.warnings)
    return status.DONE if made.agrees else status.NOT_MET
