"""`parsheet import`."""

import argparse
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from parsheet.cli import options, status, terminal
from parsheet.cli.tables import heading, paragraph
from parsheet.gamefile.nodes import read_number
from parsheet.model.values import Number
from parsheet.runtime.files import save

if TYPE_CHECKING:
    from parsheet.sheets.tables import Table

ORDER = 80
KINDS = ("strips", "weights", "counts", "pays", "lines")


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "import", run, "make a game file from spreadsheets")
    parser.add_argument("files", metavar="FILE", nargs="+", help="CSV, TSV, xlsx, xls, ods or Markdown")
    parser.add_argument("-o", "--output", metavar="GAME.yaml", help="the file to write (default: only list the tables)")
    parser.add_argument("--force", action="store_true", help="replace that file if it exists")
    game = parser.add_argument_group("what the tables may not say")
    game.add_argument("--name", help="the game's name")
    game.add_argument("--rows", metavar="N", type=options.count, help="the window's height")
    game.add_argument("--wild", metavar="SYMBOL", action="append", help="a wild symbol, or none; may be repeated")
    game.add_argument("--scatter", metavar="SYMBOL", action="append", help="a scatter symbol, or none; may be repeated")
    game.add_argument("--pays", choices=("line", "ways", "cluster", "count"), help="what the pay table pays for")
    game.add_argument("--stake", metavar="COINS", type=_stake, help="what a spin costs")
    tables = parser.add_argument_group("how to read the tables, by their numbers in the list")
    tables.add_argument("--skip", metavar="N,...", type=_numbers, action="extend", default=[], help="leave tables out")
    tables.add_argument(
        "--as", dest="kinds", metavar="N=KIND", type=_kind, action="append", default=[], help=", ".join(KINDS)
    )
    tables.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark: a point or a comma")
    tables.add_argument("--realign", action="store_true", help="move shifted rows back, if the counts then match")


def _numbers(written: str) -> list[int]:
    if not all(each.strip().isdecimal() for each in written.split(",")):
        raise argparse.ArgumentTypeError(f"write tables' numbers, such as 2 or 2,5, not {written!r}")
    return [int(each) for each in written.split(",")]


def _kind(written: str) -> tuple[int, str]:
    number, _, kind = written.partition("=")
    if not number.isdecimal() or kind not in KINDS:
        raise argparse.ArgumentTypeError(f"write a table's number, = and one of {', '.join(KINDS)}, not {written!r}")
    return int(number), kind


def _stake(written: str) -> Number:
    if (number := read_number(written)) is None or number <= 0:
        raise argparse.ArgumentTypeError(f"{written!r} is not a number of coins")
    return number


def run(args: argparse.Namespace) -> int:
    from parsheet.importing import check_destination, imported, read_tables
    from parsheet.sheets.draft import Answers

    if args.output is not None:
        check_destination(args.output, args.force)
    tables = read_tables(options.expanded(args.files), args.decimal, dict(args.kinds), args.skip)
    terminal.show(_listing(tables))
    terminal.warn(doubt for table in tables for doubt in table.doubts)
    game = imported(tables, Answers(args.name, args.rows, args.wild, args.scatter, args.pays, args.stake, args.realign))
    lines = [*heading("Read as"), *(line for each in game.done for line in paragraph(each, style="none"))]
    if game.assumed:
        lines += [*heading("To check or finish"), *(n for each in game.assumed for n in paragraph(each, style="none"))]
    if args.output is not None:
        save(args.output, game.text)
    wrote = f"Wrote {args.output}. Next: parsheet analyze {args.output}"
    terminal.show([*lines, "", "Nothing was written; add -o GAME.yaml." if args.output is None else wrote])
    return status.DONE


def _listing(tables: "Sequence[Table]") -> Iterator[terminal.Line]:
    from parsheet.sheets.table_kinds import LeftOut

    for at, table in enumerate(tables):
        if at == 0 or table.file != tables[at - 1].file:
            yield from heading(table.file)[0 if at else 1 :]
        style = "dim" if isinstance(table.content, LeftOut) else "none"
        yield terminal.Styled(f"{table.number:4}  {table.place}  {table.title[:70]}", style)
        yield from paragraph("; ".join((str(table.content), *table.notes)), " " * 8, style)
