"""`parsheet roll`."""

import argparse

from parsheet.cli import options, status, terminal
from parsheet.results import FORMAT, plain

ORDER = 60


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "roll", run, "show the distribution of a dice expression")
    parser.add_argument("dice", metavar="DICE", nargs="+", help="such as 2d6, 4d6kh3, d20+5, 3d6!, 2d6r1 or 4dF")
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    from parsheet.analysis.analysis import roll
    from parsheet.cli.views.document import rendered
    from parsheet.report.distribution import listing, running_totals, trimmed
    from parsheet.report.headlines import headlines

    notation = " ".join(args.dice)
    result = roll(notation)
    assert result.distribution is not None
    if args.format == "json":
        figures = plain(result)
        for entry, *totals in zip(figures["distribution"]["wins"], *running_totals(result.distribution), strict=True):
            entry["at_least"], entry["at_most"] = plain(totals)
        kept = {
            name: figures[name] for name in ("mean", "variance", "sd", "max_win", "distribution") if name in figures
        }
        terminal.show_json({"format": FORMAT, "dice": notation, **kept})
    else:
        figures = headlines(result).brief({"mean": "Mean", "sd": "", "variance": ""})
        chances = listing("Each total", "Total", trimmed(result.distribution, 1e-6))
        terminal.show([terminal.Styled(notation, "bold"), *rendered([figures, chances])])
    return status.DONE
