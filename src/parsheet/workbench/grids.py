"""A slot's pay tables and strips as grids of text, and the way back from a changed grid to the game file.

The grids are read from the file's tree, so they show expressions as written and work while the game is at fault. A
change goes to the slot itself, or to the chosen variant, and so overrides whatever was inherited.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from itertools import zip_longest
from typing import TypeAlias

import yaml

from parsheet.errors import GameError
from parsheet.gamefile.editing import Keys, node_at, rewritten, with_node
from parsheet.gamefile.nodes import NOTHING, Node, parse, read_number
from parsheet.gamefile.sheets import named_symbols, names_sheet, with_sheets
from parsheet.gamefile.slots import resolved
from parsheet.gamefile.yaml_writer import node_of, plain
from parsheet.model.slot import PAY_KEYS
from parsheet.report.formatting import showable
from parsheet.runtime.progress import Progress
from parsheet.sheets import numbers
from parsheet.workbench.draft import Draft, Message

Rows: TypeAlias = list[list[str]]
Entries: TypeAlias = Mapping[str, Node]
_MOST_CELLS = 10_000
_BY_CELL = "This slot has no strips: each cell is drawn from one of the chances under `cells`. Edit those in the text."
_NO_STRIPS = "This slot has `strip_rules` and no strips yet. Tune the game to make them."


def slots_of(draft: Draft) -> dict[str, Entries]:
    """Each slot's keys, with those of the slot that it is like, and its spreadsheets read."""
    nodes = node_at(draft.tree, ["slots"]).entries("`slots`")
    return with_sheets({name: resolved(name, nodes).entries("a slot") for name in nodes}, draft.rules, [])


def meaningful_symbols(draft: Draft, slots: Mapping[str, Entries]) -> list[str]:
    """Those that pay, are wild, or that the rules look for."""
    return named_symbols(
        [{k: node for k, node in each.items() if k != "reels"} for each in slots.values()], draft.rules
    )


def _slips(grid: Message, known: list[str]) -> Iterator[str]:
    """The symbols of the reels that mean nothing to the game, and are rare or are like one that does."""
    shown = Counter(cell for row in grid["rows"] or () for cell in row[: grid["numbers"]] if cell)
    for name in (each for each in shown if each not in known and each.lower() not in ("blank", "-")):
        like = get_close_matches(name.title(), [*known, *(e for e in shown if shown[e] > 3 * shown[name])], 1, 0.7)
        if like or (shown[name] == 1 and grid.get("stops")):
            yield f"{name!r} is in no pay and no rule" + "".join(f"; did you mean {each!r}?" for each in like)


def _cell(node: Node) -> str:
    return "" if node.is_null else node.text("a cell")


def lists_of(node: Node) -> Rows:
    return [] if node.is_null else [list(map(_cell, each.items("a reel"))) for each in node.items("`reels`")]


def pays_of(table: Node) -> dict[tuple[str, str], str]:
    rows = table.entries("a pay table").items()
    return {(name, n): _cell(pay) for name, row in rows for n, pay in row.entries("pays").items() if not pay.is_null}


def _pay_rows(table: Node) -> Rows:
    pays = pays_of(table)
    counts = sorted({count for _, count in pays}, key=lambda count: (len(count), count)) or ["3", "4", "5"]
    names = dict.fromkeys(name for name, _ in pays)
    return [["Symbol", *counts], *([name, *(pays.get((name, count), "") for count in counts)] for name in names)]


def _pattern_row(pattern: Node, reels: int) -> list[str]:
    match = list(map(_cell, node_at(pattern, ["match"]).items("`match`")))
    anywhere = "yes" * (node_at(pattern, ["order"]).content == "any")
    return [*match, *[""] * (reels - len(match)), anywhere, _cell(node_at(pattern, ["pays"]))]


def grids_of(entries: Entries) -> Iterator[Message]:
    """`numbers` is the first column that holds them. A pay table's first row is its header, which can be changed."""
    reels, weights = entries.get("reels", NOTHING), lists_of(entries.get("weights", NOTHING))
    cells, rules = entries.get("cells", NOTHING), entries.get("strip_rules", NOTHING)
    if reels.is_null and not (cells.is_null and rules.is_null):
        # Strips that were typed here would take the place of the slot's cells, or ignore its rules.
        count = len(cells.items("`cells`")) if not cells.is_null else read_number(_cell(node_at(rules, ["reels"]))) or 0
        names = [f"Reel {at}" for at in range(1, min(int(count), _MOST_CELLS) + 1)]
        note = _NO_STRIPS if cells.is_null else _BY_CELL
        yield {"key": "reels", "title": "Strips", "rows": None, "note": note}
    elif isinstance(reels.content, dict):
        rows = [[name, *map(_cell, row.items("counts"))] for name, row in reels.entries("`reels`").items()]
        names = [f"Reel {at}" for at in range(1, max(map(len, rows), default=0))]
        yield {"key": "reels", "title": "Symbol counts", "header": ["Symbol", *names], "rows": rows, "numbers": 1}
    else:
        strips = lists_of(reels)
        names = [f"Reel {at}" for at in range(1, len(strips) + 1)]
        header = names + [name.replace("Reel", "Weight") for name in names if weights]
        rows = [list(row) for row in zip_longest(*strips, *weights, fillvalue="")]
        yield {"key": "reels", "title": "Strips", "header": header, "rows": rows, "numbers": len(names), "stops": True}
    kinds = [key for key in (*PAY_KEYS[:-1], "pattern_pays", PAY_KEYS[-1]) if not entries.get(key, NOTHING).is_null]
    for key in kinds or PAY_KEYS[:1]:
        grid: Message = {"key": key, "title": key.replace("_", " ").capitalize()}
        if key in PAY_KEYS:
            yield grid | {"header": None, "rows": _pay_rows(entries.get(key, NOTHING)), "numbers": 1}
        else:
            rows = [_pattern_row(each, len(names)) for each in entries[key].items("`pattern_pays`")]
            yield grid | {"header": [*names, "Any order", "Pays"], "rows": rows, "numbers": len(names) + 1}


def grids(draft: Draft, progress: Progress) -> Iterator[Message]:
    found, slots = [], slots_of(draft)
    known = meaningful_symbols(draft, slots)
    for name, entries in slots.items():
        for grid in grids_of(entries):
            own, like = (node_at(draft.tree, ["slots", name, key]) for key in (grid["key"], "like"))
            notes = [f"These come from {like.content}; a change is for {name} alone."] if own is NOTHING else []
            notes *= not like.is_null
            if names_sheet(own):
                notes.append(f"These come from {own.content}. A change lists them in the game file instead.")
            if grid["rows"] is None:
                notes = [grid["note"]]
            elif sum(map(len, grid["rows"])) > _MOST_CELLS:
                notes, grid["rows"] = [f"This has more than {_MOST_CELLS:,} cells, too many for a grid."], None
            cautions = [showable(each) for each in _slips(grid, known)] if grid["key"] == "reels" else []
            found.append(grid | {"slot": name, "note": " ".join(notes), "cautions": cautions[:10]})
    yield {"grids": found, "variant": draft.variant}


def _number_reader(rows: Rows, first: int, before: Rows) -> Callable[[str], Node]:
    """Reads a cell as `import` would, so that `1,000` and `$5` paste well. What is no number is an expression."""
    known = {cell for row in before for cell in row}
    mark = numbers.decimal_mark((cell for row in rows for cell in row[first:] if numbers.is_number(cell)), "\t")

    def read(cell: str) -> Node:
        readings = {} if cell in known else numbers.readings(cell)
        if len(set(readings.values())) == 1:
            return node_of(next(iter(readings.values())))
        if readings and mark:
            return node_of(readings[mark])
        if readings and read_number(cell) is None:
            raise GameError(f"{cell} could be read in two ways; write it without a thousands mark, and with a point")
        return plain(cell)

    return read


def symbol_node(cell: str) -> Node:
    return node_of(cell) if cell in ("null", "true", "false") else plain(cell)


def _is_blank(cell: str) -> bool:
    return cell.lower() in numbers.NOTHING


def _named(rows: Rows) -> dict[str, list[str]]:
    names = [row[0] for row in rows if any(row)]
    if "" in names:
        raise GameError("a row needs a symbol in its first cell")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise GameError(f"{twice[0]} has two rows")
    return {row[0]: row[1:] for row in rows if any(row)}


def _wanted_pays(rows: Rows, number: Callable[[str], Node]) -> dict[tuple[str, str], Node]:
    """A heading such as `5 of a kind`, `x4` or `8-9` is taken for its first number."""
    counts = [found[0] if (found := re.search("[0-9]+", cell)) else "" for cell in rows[0][1:]]
    if twice := [count for count, often in Counter(counts).items() if count and often > 1]:
        raise GameError(f"two columns are headed {twice[0]}")
    rest = _named(rows[1:]).items()
    cells = [(name, *each) for name, row in rest for each in zip(counts, row, strict=True) if not _is_blank(each[1])]
    if not all(count for _, count, _ in cells):
        raise GameError("a column of pays needs a heading: how many symbols win them")
    return {(name, count): number(cell) for name, count, cell in cells}


def with_pays(draft: Draft, slot: str, key: str, wanted: Mapping[tuple[str, str], Node]) -> str:
    """A pay that is gone is taken out; where that uncovers an inherited one, it is set to null."""
    own, place = parse(draft.text, draft.file), place_of(draft, "slots", slot, key)
    before, kept = pays_of(slots_of(draft)[slot].get(key, NOTHING)), {name for name, _ in wanted}
    for at, pay in wanted.items():
        own = own if before.get(at) == pay.content else with_node(own, [*place, *at], pay)
    gone = [at if at[0] in kept else at[:1] for at in before if at not in wanted]
    for keys in gone:
        own = with_node(own, [*place, *keys], None)
    after = slots_of(draft.edited(rewritten(draft.text, own, draft.file)))[slot].get(key, NOTHING) if gone else NOTHING
    for keys in gone:
        own = own if node_at(after, keys).is_null else with_node(own, [*place, *keys], node_of(None))
    return with_lost_comments(draft.text, rewritten(draft.text, own, draft.file), place)


def _reels(grid: Message, rows: Rows, number: Callable[[str], Node]) -> dict[str, Node]:
    """An empty cell is no stop, or a count of 0; a new stop has a weight of 1."""
    if not grid.get("stops"):
        counts = {name: [number("0" if _is_blank(e) else e) for e in row] for name, row in _named(rows).items()}
        return {"reels": node_of({name: node_of(row) for name, row in counts.items()})}
    reels, columns = grid["numbers"], list(zip(*rows, strict=True))
    found = {"reels": node_of([[symbol_node(cell) for cell in column if cell] for column in columns[:reels]])}
    if columns[reels:]:
        pairs = (zip(*pair, strict=True) for pair in zip(columns[:reels], columns[reels:], strict=True))
        found["weights"] = node_of([[number(weight or "1") for cell, weight in each if cell] for each in pairs])
    return found


def _patterns(entries: Entries, grid: Message, rows: Rows, number: Callable[[str], Node]) -> Node:
    before = dict(zip(map(tuple, grid["rows"]), entries["pattern_pays"].items("`pattern_pays`"), strict=True))

    def pattern(row: list[str]) -> Node:
        *cells, order, pays = row
        anywhere = order.lower() not in ("", "no", "false", "0")
        match = [symbol_node(cell or "any") for cell in cells if cell or not anywhere]
        return node_of({"match": match, **({"order": "any"} if anywhere else {}), "pays": number(pays or "0")})

    return node_of([before.get(tuple(row)) or pattern(row) for row in rows if any(row)])


def _comments(text: str) -> list[str]:
    pieces, done = [], 0
    for token in yaml.scan(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            pieces.append(text[done : token.start_mark.index])
            done = token.end_mark.index
    return [each.rstrip() for piece in (*pieces, text[done:]) for each in re.findall("#.*", piece)]


def with_lost_comments(before: str, text: str, place: Keys) -> str:
    """The comments of what was taken out or written anew go above the table that they were in."""
    lost = list((Counter(_comments(before)) - Counter(_comments(text))).elements())
    holder, lines = node_at(parse(text, ""), place[:-1]).content, text.split("\n")
    at = holder[str(place[-1])][0].where.line - 1 if isinstance(holder, dict) and place[-1] in holder else 0
    indent = " " * (len(lines[at]) - len(lines[at].lstrip(" ")))
    return "\n".join([*lines[:at], *(indent + each for each in lost), *lines[at:]])


def place_of(draft: Draft, *keys: str) -> Keys:
    return [*(["variants", draft.variant] if draft.variant is not None else []), *keys]


def grid_at(draft: Draft, slot: str, key: str) -> Message:
    entries = slots_of(draft).get(slot, {})
    grid = next((each for each in grids_of(entries) if entries and each["key"] == key), None)
    if grid is None or grid["rows"] is None:
        raise GameError("the file no longer has this table")
    return grid


def with_keys(draft: Draft, slot: str, changes: Mapping[str, Node]) -> str:
    """The draft's text with some of a slot's keys replaced."""
    own, place = parse(draft.text, draft.file), place_of(draft, "slots", slot)
    for name, node in changes.items():
        own = with_node(own, [*place, name], node)
    return with_lost_comments(draft.text, rewritten(draft.text, own, draft.file), [*place, next(iter(changes))])


def with_rows(draft: Draft, slot: str, grid: Message, given: Rows) -> str:
    rows, key = [[" ".join(cell.split()) for cell in row] for row in given], grid["key"]
    number = _number_reader(rows, grid["numbers"], grid["rows"])
    if key in PAY_KEYS:
        return with_pays(draft, slot, key, _wanted_pays(rows, number))
    if key == "reels":
        return with_keys(draft, slot, _reels(grid, rows, number))
    return with_keys(draft, slot, {key: _patterns(slots_of(draft)[slot], grid, rows, number)})


def edit(draft: Draft, progress: Progress) -> Iterator[Message]:
    """The draft's text with the request's `rows` in the grid of its `slot` and `key`.

    With `base`, the rows that were edited, it refuses to write over a table that has changed some other way.
    """
    slot, key = draft.request["slot"], draft.request["key"]
    grid = grid_at(draft, slot, key)
    if draft.request.get("base", grid["rows"]) != grid["rows"]:
        raise GameError("this table has since been changed in the file, which this change would undo")
    text = with_rows(draft, slot, grid, draft.request["rows"])
    yield {"text": text, "base": grid_at(draft.edited(text), slot, key)["rows"]}
