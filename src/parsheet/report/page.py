"""Writes a report as one HTML file, which has no script and fetches nothing."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from parsheet.report.cells import Cell
from parsheet.report.charts import drawn
from parsheet.report.document import Chart, Document, Part, Paylines, Remark, Row, Section, Table
from parsheet.report.formatting import escaped, grades, reasons, showable, shown, spread

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_LONG = 36
"""A table of more rows may be split between printed pages."""


def page(document: Document) -> bytes:
    sections = [
        (section, parts)
        for section in document.sections
        if (parts := [part for part in section.parts if not isinstance(part, Table) or part.only != "workbook"])
    ]
    links = "".join(f'<a href="#s{at}">{escaped(each.title)}</a>' for at, (each, _) in enumerate(sections, 1))
    footer = "".join(each if each.isalnum() else f"\\{ord(each):06x}" for each in showable(document.stamp))
    style = Path(__file__).with_name("page.css").read_text(encoding="utf-8")
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escaped(document.title)}: PAR sheet</title>",
        f'<style>\n{style}@page {{ @bottom-left {{ content: "{footer}"; }} }}\n</style>\n</head>\n<body>',
        f'<header><p class="kind">PAR sheet</p><h1>{escaped(document.title)}</h1>',
        f"<p>{escaped(document.subtitle)}</p></header>",
        f"<nav>{links}</nav>",
        *(line for at, (section, parts) in enumerate(sections, 1) for line in _section(at, section, parts)),
        f"<footer>{escaped(document.stamp)}</footer>\n</body>\n</html>\n",
    ]
    return "\n".join(lines).encode()


def _section(number: int, section: Section, parts: list[Part]) -> Iterator[str]:
    yield f'<section id="s{number}">\n<h2><span>{number}</span> {escaped(section.title)}</h2>'
    if section.about:
        yield f'<p class="about">{escaped(section.about)}</p>'
    for narrow, run in groupby(parts, lambda part: isinstance(part, Table) and part.look == "narrow"):
        written = "\n".join(map(part_html, run))
        yield f'<div class="abreast">{written}</div>' if narrow else written
    yield "</section>"


def part_html(part: Part) -> str:
    if isinstance(part, Table):
        return _cards(part) if part.look == "cards" else _table(part)
    if isinstance(part, Chart):
        said = grades(cell for cells in part.series.values() for cell in cells).replace(", ± a 99% interval", "")
        svg = f'<div class="chart">{drawn(part)}</div>'
        return _block(part.title, said, svg, [part.note])
    return _paylines(part) if isinstance(part, Paylines) else _remark(part)


def _block(title: str, aside: str, body: str, notes: list[str], kind: str = "") -> str:
    heading = f"<h3>{escaped(title)}<small>{escaped(aside)}</small></h3>" if title else ""
    below = "".join(f'<p class="note">{escaped(note)}</p>' for note in notes if note)
    return f'<div class="part {kind}">{heading}{body}{below}</div>'


def _remark(remark: Remark) -> str:
    if remark.look == "code":
        return _block(remark.title, "", "<pre>" + "\n".join(map(escaped, remark.lines)) + "</pre>", [], "long")
    items = "".join(f"<li>{escaped(line)}</li>" for line in remark.lines)
    body = f"<ul>{items}</ul>" if len(remark.lines) > 1 else f"<p>{escaped(remark.lines[0])}</p>"
    return _block(remark.title, "", body, [], remark.look)


def _value(cell: Cell | str) -> str:
    if isinstance(cell, str):
        return escaped(cell)
    margin = spread(cell)
    return escaped(shown(cell)) + (f' <span class="margin">{margin}</span>' if margin else "")


def _table(table: Table) -> str:
    def row(cells: Row, tag: str = "td") -> str:
        opened = (f'<{tag} class="n">' if right else f"<{tag}>" for right in table.numeric)
        written = (f"{start}{_value(cell)}</{tag}>" for start, cell in zip(opened, cells, strict=True))
        return f"<tr>{''.join(written)}</tr>\n"

    head = f"<thead>{row(table.header, 'th')}</thead>" if any(table.header) else ""
    foot = f'<tbody class="total">{row(table.total)}</tbody>' if table.total else ""
    body = f'<div class="scroll"><table>{head}<tbody>{"".join(map(row, table.rows))}</tbody>{foot}</table></div>'
    kind = table.look + " long" * (len(table.rows) > _LONG) + " facts" * (not head)
    return _block(table.title, grades(table.cells) * table.graded, body, [table.note, *reasons(table.cells)], kind)


def _cards(table: Table) -> str:
    named = {name: cell for name, cell in zip(table.header, table.rows[0], strict=True) if isinstance(cell, Cell)}
    stake = f"For a stake of {shown(named.pop('Stake'))}. " if "Stake" in named else ""
    cards = "".join(
        f'<div><span class="name">{escaped(name)}</span><b>{_value(cell)}</b><small>{cell.grade}</small></div>'
        for name, cell in named.items()
    )
    return _block("", "", f'<div class="cards">{cards}</div>', [(stake + table.note).strip(), *reasons(table.cells)])


def _paylines(paylines: Paylines) -> str:
    size, tallest = 13, max(paylines.heights)
    tops = [(tallest - height) * size / 2 for height in paylines.heights]
    drawings = []
    for number, line in enumerate(paylines.lines, 1):
        cells = "".join(
            f'<rect x="{reel * size}" y="{top + row * size:g}" width="{size - 1}" height="{size - 1}"'
            + (' class="on"/>' if row == line[reel] else "/>")
            for reel, (height, top) in enumerate(zip(paylines.heights, tops, strict=True))
            for row in range(height)
        )
        points = " ".join(f"{reel * size + 6},{tops[reel] + row * size + 6:g}" for reel, row in enumerate(line))
        rows = ", ".join(str(row + 1) for row in line)
        frame = f'width="{len(line) * size}" height="{tallest * size}" role="img" aria-label="rows {rows}"'
        drawings.append(
            f'<figure><svg {frame}>{cells}<polyline points="{points}"/></svg><figcaption>{number}</figcaption></figure>'
        )
    return _block("Paylines", "", f'<div class="lines">{"".join(drawings)}</div>', [], "long" * (len(drawings) > 60))
