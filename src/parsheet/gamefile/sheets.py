"""Reads the spreadsheets that a slot's `reels` and `weights` name, into the nodes that the file could have listed."""

import ast
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

from parsheet.errors import GameError, Where
from parsheet.gamefile.nodes import NOTHING, Node
from parsheet.runtime.files import decode, read_bytes
from parsheet.runtime.notices import Located
from parsheet.sheets.grids import Grid, is_workbook, text_grid, workbook_grids
from parsheet.sheets.realignment import mismatch
from parsheet.sheets.spelling import folded, spellings, told
from parsheet.sheets.table_kinds import Counts, Strips, Unclear, Weights
from parsheet.sheets.tables import Table, find_tables

Keys: TypeAlias = Mapping[str, Node]
_NO_SYMBOLS = ("rows", "weights", "lines", "direction", "pays_in", "cells", "values")
_KEYWORDS: tuple[str, ...] = ("except", "times", "each", "adds", "expands", "alone", "value", "true", "false")
_KEYWORDS += ("match", "pays", "order", "any", "reel", "over")


def read_grids(path: Path, named_at: Where | None = None) -> list[Grid]:
    data = read_bytes(path, str(path), named_at)
    return workbook_grids(data, str(path)) if is_workbook(data) else [text_grid(decode(data, str(path)), str(path))]


def names_sheet(node: Node) -> bool:
    return isinstance(node.content, str) and not node.is_null


def sheet_path(node: Node) -> tuple[Path, str]:
    """The file that `book.xlsx#Base` names, and what follows the `#`."""
    written = node.text("a path").replace("\\", "/")
    found = re.fullmatch(r"(.*?\.\w+) ?#(.*)", written, re.DOTALL)
    return Path(node.where.file).parent / (found[1] if found else written), found[2].strip() if found else ""


def with_sheets(slots: Mapping[str, Keys], rules: ast.Module, warnings: list[str]) -> dict[str, Keys]:
    """Each slot's keys, with what its spreadsheets hold in place of their paths.

    Symbols take the spelling that the game file has for them, where only letter case or spaces differ.
    """
    named = named_symbols(slots.values(), rules)
    return {name: _with_sheets(slot, named, warnings) for name, slot in slots.items()}


def _texts(node: Node) -> Iterator[str]:
    """Every key and scalar under a node."""
    if isinstance(node.content, str):
        yield node.content
    else:
        for part in node.content if isinstance(node.content, list) else sum(node.content.values(), ()):
            yield from _texts(part)


def named_symbols(slots: Collection[Keys], rules: ast.Module) -> list[str]:
    """The symbols that a game file names: in its slots, and where its rules ask a window about one or compare it."""
    named = [text for slot in slots for key, node in slot.items() if key not in _NO_SYMBOLS for text in _texts(node)]
    named += [name for slot in slots for name in slot.get("values", NOTHING).entries("`values`")]
    groups = {name for slot in slots for name in slot.get("groups", NOTHING).entries("`groups`")}
    for node in ast.walk(rules):
        if isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)):
            named += [
                each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)
            ]
    return [name for name in named if name not in groups and name not in _KEYWORDS]


def _with_sheets(entries: Keys, named: Collection[str], warnings: list[str]) -> Keys:
    entries = dict(entries)
    weighted = "weights" in entries and not entries["weights"].is_null
    if weighted and names_sheet(entries["weights"]):
        entries["weights"] = _weights(entries["weights"], warnings)
    if "reels" in entries and names_sheet(entries["reels"]):
        entries["reels"], weights = _reels(entries["reels"], weighted, named, warnings)
        entries |= {"weights": weights} if weights else {}
    return entries


def _tables(node: Node, kind: str | None = None) -> list[Table]:
    """The tables of a file, or those that the `#` picks by their title, their sheet or their number."""
    path, part = sheet_path(node)
    grids = read_grids(path, node.where)
    tables = find_tables(grids)
    if not part:
        picked = [table for table in tables if not table.hidden]
    elif not (
        picked := [table for table in tables if folded(part) == folded(table.title)]
        or [table for table in tables if folded(part) == folded(table.sheet)]
        or [table for table in tables if part == str(table.number)]
        or [table for table in tables if folded(part) in folded(table.title) and not part.isdigit()]
    ):
        raise node.error(_listing(f"{path} has no table or sheet called {part!r}", tables))
    if kind and len(picked) == 1:
        picked = [find_tables(grids, kinds={picked[0].number: kind})[picked[0].number - 1]]
    for table in picked:
        if isinstance(table.content, Unclear) and table.content.of_reels:
            raise table.content.error
    return picked


def _listing(cause: str, tables: Sequence[Table]) -> str:
    return "\n".join([cause, *(f"{table}: {table.content}" for table in tables[:20])])


def _only(node: Node, what: str, fitting: Sequence[Table], tables: Sequence[Table], warnings: list[str]) -> Table:
    path = sheet_path(node)[0]
    if not fitting:
        raise node.error(
            _listing(f"no {what} were found in {path}; head a column for each `Reel 1`, `Reel 2`, ...", tables)
        )
    if len(fitting) > 1:
        fix = f"pick one by its title, sheet or number, as in {path.name}#{fitting[0].number}, or join them"
        raise node.error(_listing(f"{path} has {len(fitting)} tables of {what}; {fix}", fitting))
    warnings += fitting[0].doubts
    return fitting[0]


def _node(rows: Iterable[Iterable[object]], where: Where) -> Node:
    return Node([Node([Node(str(each), where, '"') for each in row], where) for row in rows], where)


def _weights(node: Node, warnings: list[str]) -> Node:
    tables = _tables(node, "weights")
    table = _only(node, "weights", [each for each in tables if isinstance(each.content, Weights)], tables, warnings)
    assert isinstance(table.content, Weights)
    return _node(table.content.reels, table.where)


def _reels(node: Node, weighted: bool, named: Collection[str], warnings: list[str]) -> tuple[Node, Node | None]:
    tables = _tables(node)
    strips = [table for table in tables if isinstance(table.content, Strips)]
    table = _only(
        node, "reels", strips or [each for each in tables if isinstance(each.content, Counts)], tables, warnings
    )
    if wrong := mismatch(tables):
        fix = f"correct the table, or take the strips as they are with {sheet_path(node)[0].name}#{table.number}"
        raise GameError(f"{wrong.cause}\n{fix}", table.where)
    found, where = table.content, table.where
    assert isinstance(found, Strips | Counts)
    changes = spellings(found.symbols if isinstance(found, Counts) else sum(found.reels, ()), named)
    warnings += [Located(told(changes), where)] if changes else []
    if isinstance(found, Counts):
        symbols = [changes.get(symbol, symbol) for symbol in found.symbols]
        if twice := [symbol for symbol in symbols if symbols.count(symbol) > 1]:
            raise GameError(f"{twice[0]!r} has two rows of counts", where)
        rows = zip(symbols, _node(found.symbols.values(), where).items("counts"), strict=True)
        return Node({symbol: (Node(symbol, where, '"'), row) for symbol, row in rows}, where), None
    if not weighted:
        unused = [each for each in tables if isinstance(each.content, Weights)]
        warnings += [
            Located("these weights are not used unless `weights` names the file too", each.where) for each in unused
        ]
    reels = _node(([changes.get(symbol, symbol) for symbol in strip] for strip in found.reels), where)
    return reels, _node(found.weights, where) if found.weights and not weighted else None
