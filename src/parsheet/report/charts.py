"""Draws a report's charts as SVG, which the page's style sheet colours.

Vega-Lite would draw them too, but its renderer embeds V8, which aborts the process under a limit on address space.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import ceil, floor, log10

from parsheet.report.cells import Cell
from parsheet.report.document import Chart
from parsheet.report.formatting import escaped, shown
from parsheet.results import to_float

_WIDTH, _PLOT, _BAR = 680, 180, 19
_LETTER = 6.2
"""About the width of a letter."""
_LONGEST_NAME = 34


@dataclass(frozen=True)
class _Axis:
    """Maps values to places from `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float
    logarithmic: bool = False

    def at(self, value: float) -> float:
        low, high, here = (log10(each) if self.logarithmic else each for each in (self.ticks[0], self.ticks[-1], value))
        return round(self.start + (self.end - self.start) * (here - low) / (high - low), 1)


def _even_ticks(values: Sequence[float], most: int, least_step: float = 0) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, which span the values."""
    low, high = min(values), max(values)
    rough = max(high - low, abs(high) * 1e-6, least_step * most) / most or 0.01
    step = next(size for each in (1, 2, 5, 10) if (size := each * 10.0 ** floor(log10(rough))) >= rough * 0.999)
    first = floor(low / step + 1e-6)
    return [at * step for at in range(first, max(first + 1, ceil(high / step - 1e-6)) + 1)]


def _tick(value: float, share: bool) -> str:
    number = Decimal(f"{value * (100 if share else 1):.10g}")
    return (f"{number:z,f}" if not number or -5 < number.adjusted() < 10 else f"{number:.1e}") + "%" * share


def _sizes(cells: Sequence[Cell]) -> list[float]:
    return [min(max(to_float(cell.value), -1e300), 1e300) for cell in cells]


def _label(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{more}>{escaped(text)}</text>'


def _across(axis: _Axis, top: float, bottom: float, title: str, share: bool) -> Iterator[str]:
    for tick in axis.ticks:
        yield f'<path class="grid" d="M{axis.at(tick)} {top}V{bottom + 4}"/>'
        yield _label(axis.at(tick), bottom + 16, _tick(tick, share))
    yield _label((axis.start + axis.end) / 2, bottom + 32, title, more=' class="title"')


def drawn(chart: Chart) -> str:
    share = next(iter(chart.series.values()))[0].form in ("percent", "chance")
    bottom = 4 + _BAR * len(chart.along) if chart.kind == "bars" else 10 + 16 * (len(chart.series) > 1) + _PLOT
    marks = "".join((_bars if chart.kind == "bars" else _curves)(chart, bottom, share))
    return f'<svg viewBox="0 0 {_WIDTH} {bottom + 38}" role="img" aria-label="{escaped(chart.title)}">{marks}</svg>'


def _bars(chart: Chart, bottom: int, share: bool) -> Iterator[str]:
    (cells,) = chart.series.values()
    sizes = _sizes(cells)
    names = [shown(name) for name in chart.along]
    names = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in names]
    ticks = _even_ticks([0, *sizes], 7)
    if chart.logarithmic:
        decades = -floor(log10(min(sizes)) - 0.2)
        stride = ceil(decades / 7)
        ticks = [10.0 ** (stride * power) for power in range(-ceil(decades / stride), 1)]
    axis = _Axis(ticks, 14 + _LETTER * max(4, *map(len, names)), _WIDTH - 96, chart.logarithmic)
    yield from _across(axis, 0, bottom, chart.axes[1], share)
    base = axis.start if chart.logarithmic else axis.at(0)
    for row, (name, size) in enumerate(zip(names, sizes, strict=True)):
        y, (left, right) = 5 + row * _BAR, sorted((base, axis.at(size)))
        said = shown(Cell(cells[row].value, "percent" if share else "decimal", digits=2))
        said = f"1 in {1 / size:,.0f}" if chart.logarithmic and 1e-12 < size < 1e-3 else said
        yield f'<rect class="bar" x="{left:g}" y="{y}" width="{right - left:.1f}" height="13"/>'
        yield _label(axis.start - 8, y + 10.5, name, "end") + _label(right + 5, y + 10.5, said, "start")


def _curves(chart: Chart, bottom: int, share: bool) -> Iterator[str]:
    """Lines; or a funnel, whose series are its lower edge, its upper edge and its middle."""
    funnel, top = chart.kind == "funnel", bottom - _PLOT
    along, series = _sizes(chart.along), [_sizes(cells) for cells in chart.series.values()]
    y = _Axis(_even_ticks([size for sizes in series for size in sizes] + [0] * (not funnel), 6), bottom, top)
    decades = range(floor(log10(along[0])), ceil(log10(along[-1])) + 1) if funnel else ()
    left = 30 + _LETTER * max(len(_tick(tick, share)) for tick in y.ticks)
    x = _Axis([10.0**power for power in decades] or _even_ticks(along, 10, 1), left, _WIDTH - 36, funnel)
    yield from _across(x, top, bottom, chart.axes[0], False)
    for tick in y.ticks:
        yield f'<path class="grid" d="M{left - 4:g} {y.at(tick)}H{x.end}"/>'
        yield _label(left - 7, y.at(tick) + 4, _tick(tick, share), "end")
    yield _label(-(top + bottom) / 2, 12, chart.axes[1], more=' class="title" transform="rotate(-90)"')
    points = [[f"{x.at(a)},{y.at(b)}" for a, b in zip(along, sizes, strict=True)] for sizes in series]
    names, styles = list(chart.series), [0, 0, 1] if funnel else range(len(series))
    if funnel:
        yield f'<polygon class="band" points="{" ".join(points[0] + points[1][::-1])}"/>'
        names = ["Range", names[2]]
    for style, line in zip(styles, points, strict=True):
        yield f'<polyline class="series{style}" points="{" ".join(line)}"/>'
    for style, name in enumerate(names if len(names) > 1 else ()):
        start = left + 120 * style
        yield f'<path class="series{style}" d="M{start:g} 10h24"/>' + _label(start + 30, 14, name, "start")
