"""`parsheet roll`."""

import argparse
import re
from itertools import accumulate, pairwise

from parsheet.cli import options, status, terminal
from parsheet.results import FORMAT

ORDER = 60


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "roll", run, "show the distribution of a dice expression, or of several")
    parser.add_argument("dice", metavar="DICE", nargs="+", help="such as 4d6kh3, '(d6+2)*3', '10d10>=8' or 2d6 d12")
    options.add_format(parser)


def expressions(words: list[str]) -> list[str]:
    """Outside brackets, one ends at a comma or `vs`, or where the next begins with no operator between them."""
    text = " ".join(words)
    depths = list(accumulate((each in "({") - (each in ")}") for each in text))
    gaps = re.finditer(r"(?i),|\s+vs\.?\s+|(?<=[\w)}!%])(?<!\bx)\s+(?=\d*d[\df%]|[({]|[a-z]{3,}\()", text)
    cuts = [
        each.span() for each in gaps if not depths[each.start()] and not text[: each.start()].endswith(("min", "max"))
    ]
    return [text[a:b].strip() for (_, a), (b, _) in pairwise([(0, 0), *cuts, (len(text), 0)])]


def run(args: argparse.Namespace) -> int:
    from parsheet.analysis.analysis import roll
    from parsheet.cli.views.rolls import roll_data, roll_lines, side_by_side

    notes: list[str] = []
    rolls = {each: roll(each, notes) for each in expressions(args.dice)}
    if args.format == "json":
        every = [roll_data(*each) for each in rolls.items()]
        terminal.show_json({"format": FORMAT, **(every[0] if len(every) == 1 else {"rolls": every}), "warnings": notes})
    else:
        terminal.show(roll_lines(*rolls.popitem()) if len(rolls) == 1 else side_by_side(rolls))
    terminal.warn(notes)
    return status.DONE
