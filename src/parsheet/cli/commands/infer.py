"""`parsheet infer`."""

import argparse
from typing import TYPE_CHECKING

from parsheet.api import load
from parsheet.cli import options, status
from parsheet.cli.output import show_answer
from parsheet.cli.tables import heading, paragraph, table
from parsheet.cli.terminal import Line, Styled

if TYPE_CHECKING:
    from parsheet.inference.result import Inferred

ORDER = 66


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "infer", run, "work out a slot's reels from a log of its windows")
    options.add_game(parser)
    parser.add_argument("log", metavar="LOG", help="a CSV file or workbook with a row for each spin")
    parser.add_argument("-o", "--output", metavar="OUT.yaml", help="the file to write (default: only show the reels)")
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")
    parser.add_argument("--slot", metavar="NAME", help="the slot that the log shows (default: the first without reels)")
    parser.add_argument("--seed", metavar="S", type=int, default=1, help="the random seed (default: 1)")
    options.add_budget(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    found = options.called(load(args.game, variant=args.variant, params=dict(args.set)).infer, args)
    show_answer(found, args.format, lambda: _lines(found))
    return status.DONE


def _lines(found: "Inferred") -> list[Line]:
    reels = [
        [str(at), f"{each.stops:,}", "settled" if each.settled else "in doubt"]
        for at, each in enumerate(found.reels, 1)
    ]
    returns = [
        [name, *(f"{e:.4%}" for e in (each.rtp.value, each.rtp.low, each.rtp.high))]
        for name, each in found.plays.items()
    ]
    lines: list[Line] = [Styled(found.game, "bold"), *heading(f"Slot {found.slot}, from {found.spins:,} spins")]
    lines += table(reels, ("Reel", "Stops", ""), ">><")
    lines += [
        *heading("Return", "(inferred; 99% interval)"),
        *table(returns, ("Play", "Likeliest", "From", "To"), "<>>>"),
    ]
    parts = {"What the log cannot show": found.unknown, "Windows that fit nowhere": found.slips}
    for title, said in (parts | {"Wins that the pays do not explain": found.unexplained}).items():
        lines += [*heading(title), *(line for each in said for line in paragraph(each, style="none"))] if said else []
    verdict = (
        "The reels are settled."
        if found.settled
        else f"Not settled; about {found.more_spins:,} more spins would do it."
    )
    return [
        *lines,
        "",
        verdict,
        f"Wrote {found.written}." if found.written else "Nothing was written; add -o OUT.yaml.",
    ]
