"""Makes a game file from spreadsheets."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from parsheet.errors import GameError, suggestion
from parsheet.gamefile.loader import text_tree, tree_model
from parsheet.gamefile.sheets import read_grids
from parsheet.sheets.draft import Answers, assemble
from parsheet.sheets.table_kinds import LeftOut
from parsheet.sheets.tables import Table, find_tables
from parsheet.sheets.writing import game_file

_KINDS = ("strips", "weights", "counts", "pays", "lines")


@dataclass(frozen=True)
class Imported:
    text: str
    """The game file."""
    tables: tuple[str, ...]
    """Where each table is and what it was taken for. They are numbered from 1."""
    done: tuple[str, ...]
    """What became of the tables."""
    assumed: tuple[str, ...]
    """What the user should check or finish."""
    warnings: tuple[str, ...]


def check_destination(path: str | os.PathLike[str], force: bool) -> None:
    if Path(path).suffix.lower() not in (".yaml", ".yml"):
        raise GameError(f"a game file's name ends in .yaml, and {path} does not")
    if os.path.lexists(path) and not force:
        raise GameError(f"{path} exists already; --force replaces it")


def read_tables(
    files: Sequence[str], decimal: str | None, kinds: Mapping[int, str], skip: Collection[int]
) -> list[Table]:
    for kind in set(kinds.values()).difference(_KINDS):
        raise GameError(f"a table cannot be read as {kind!r}{suggestion(kind, _KINDS)}")
    if decimal not in (None, ".", ","):
        raise GameError(f"the decimal mark is a point or a comma, not {decimal!r}")
    tables = find_tables((grid for file in dict.fromkeys(files) for grid in read_grids(Path(file))), decimal, kinds)
    for file in files:
        if all(table.file != str(Path(file)) and str(Path(file)) not in table.joined for table in tables):
            raise GameError(f"no table was found in {file}")
    if strange := [number for number in (*skip, *kinds) if not 1 <= number <= len(tables)]:
        raise GameError(f"there is no table {strange[0]}; the files hold {len(tables)}")
    reasons = {each.number: f"its sheet is hidden; --as {each.number}=KIND takes it" for each in tables if each.hidden}
    reasons = {number: reason for number, reason in reasons.items() if number not in kinds}
    reasons |= dict.fromkeys(skip, "as asked")
    return [
        replace(each, content=LeftOut(reasons[each.number]), notes=(), doubts=(), kinds=(), unread=())
        if each.number in reasons
        else each
        for each in tables
    ]


def imported(tables: Sequence[Table], answers: Answers) -> Imported:
    """Raises `GameError` unless the tables make a game that loads, with all its variants."""
    draft = assemble(tables, answers)
    text = game_file(draft)
    path = Path("game.yaml")
    for variant in (None, *draft.variants):
        try:
            tree_model(path, text_tree(text, path), variant)
        except GameError as error:
            which = "the tables" if variant is None else f"the reels of the variant {variant}"
            raise GameError(f"{which} do not make a game: {error.cause}") from None
    taken = (f"{each.file}, {each.place}: {'; '.join((str(each.content), *each.notes))}" for each in tables)
    doubts = tuple(doubt for table in tables for doubt in table.doubts)
    return Imported(text, tuple(taken), tuple(draft.done), tuple(draft.assumed), doubts)
