"""Writes a draft as a game file, laid out as a person would."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from decimal import Decimal

from parsheet.model.values import Number
from parsheet.sheets.draft import Draft
from parsheet.sheets.table_kinds import Counts, Strips

WIDTH = 110


def _text(text: str) -> str:
    """Bare if any YAML reader would take it for this same text or number; else in quotes."""
    bare = re.fullmatch(r"(?:[^\W_]\w*(?:[ +.-]\w+)*)", text) and not re.fullmatch(r"[\d.eE_+-]*|0[xob]\w+", text)
    bare = bare and text.lower() not in ("true", "false", "null", "yes", "no", "on", "off")
    if bare or re.fullmatch(r"[1-9][0-9]*|0", text):
        return text
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in json.dumps(text, ensure_ascii=False))


def _number(number: Number) -> str:
    decimal = Decimal(number.numerator) / number.denominator
    return f"{decimal:f}" if decimal == number else str(number)


def _flow(lead: str, items: Iterable[str], brackets: str = "[]") -> list[str]:
    """`lead` and then a list or a map on as few lines as will hold it."""
    lines = [lead + brackets[0]]
    for at, item in enumerate(items):
        if at and len(lines[-1]) + len(item) + 3 > WIDTH:
            lines[-1] += ","
            lines.append(" " * (len(lead) + 1) + item)
        else:
            lines[-1] += ", " * bool(at) + item
    lines[-1] += brackets[1]
    return lines


def _by_symbol(rows: Mapping[str, Iterable[str]], brackets: str = "[]") -> list[str]:
    width = max(len(_text(symbol)) for symbol in rows) + 2
    return [line for symbol, row in rows.items() for line in _flow(f"{_text(symbol)}:".ljust(width), row, brackets)]


def _under(key: str, lines: Iterable[str]) -> list[str]:
    return [f"{key}:", *(f"  {line}" for line in lines)]


def _pairs(numbers: Mapping[Number, Number] | Mapping[int, Number]) -> list[str]:
    return [f"{_number(key)}: {_number(value)}" for key, value in numbers.items()]


def _reels(reels: Strips | Counts, base: Strips | Counts | None = None) -> list[str]:
    if isinstance(reels, Counts):
        lines = _under("reels", _by_symbol({symbol: map(str, row) for symbol, row in reels.symbols.items()}))
        lines[0] += "  # how many of each symbol; the order of the strips is not known"
    else:
        lines = _under("reels", (line for strip in reels.reels for line in _flow("- ", map(_text, strip))))
        if reels.weights:
            return lines + _under("weights", (line for row in reels.weights for line in _flow("- ", map(_number, row))))
    return [*lines, "weights: null"] if isinstance(base, Strips) and base.weights else lines


def _slot(draft: Draft) -> list[str]:
    lines = [f"rows: {draft.rows}", *_reels(draft.reels)]
    if draft.groups:
        lines += _under("groups", _by_symbol({name: map(_text, members) for name, members in draft.groups.items()}))
    if draft.wilds:
        lines += _under("wilds", (f"{_text(wild)}:" for wild in draft.wilds))
    if draft.lines:
        lines += _flow(
            "lines: ", ("".join(map(str, line)) if max(line) < 10 else str(list(line)) for line in draft.lines)
        )
    for key in sorted(draft.pays, key=lambda key: key == "scatter_pays"):
        lines += _under(key, _by_symbol({symbol: _pairs(row) for symbol, row in draft.pays[key].items()}, "{}"))
    if draft.patterns:
        patterns = (
            f"- {{match: [{', '.join(map(_text, match))}], pays: {_number(pay)}}}" for match, pay in draft.patterns
        )
        lines += _under("pattern_pays", patterns)
    return lines


def game_file(draft: Draft) -> str:
    lined = len(draft.lines) > 1 and draft.stake is None
    slots = _under("main", _slot(draft))
    for name, reels in draft.features.items():
        slots += _under(name, ["like: main", *_reels(reels, draft.reels)])
    prizes = [line for name, weights in draft.prizes.items() for line in _flow(f"{name}: ", _pairs(weights), "{}")]
    variants = [
        line
        for name, reels in draft.variants.items()
        for line in _under(_text(name), _under("slots", _under("main", _reels(reels, draft.reels))))
    ]
    assumed = ["".join(filter(str.isprintable, re.sub(r" \(--\w+\)", "", each))) for each in draft.assumed]
    notes = [
        line for each in assumed for line in textwrap.wrap(each, WIDTH, initial_indent="# - ", subsequent_indent="#   ")
    ]
    parts = [
        ["format: 1", f"name: {_text(draft.name)}", f"source: {_text('Imported from ' + ', '.join(draft.files))}"],
        ["# To check or finish:", *notes] if notes else [],
        _under("params", [f"lines: {len(draft.lines)}"]) if lined else [],
        _under("slots", slots),
        _under("chance", prizes) if prizes else [],
        _under("plays", [f"pull: {{stake: {'lines' if lined else _number(draft.stake or 1)}}}"]),
        ["rules: |", "  def pull():", f"      spin(main{', lines=lines' if lined else ''})"],
        _under("variants", variants) if variants else [],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part) + "\n"
