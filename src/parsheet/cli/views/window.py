"""A slot's window, drawn."""

from parsheet.cli.tables import columns_of
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.figures import amount
from parsheet.machine.window import Window


def window_lines(window: Window) -> list[Line]:
    """The cells in a frame, each with its value: those that win in brackets, and those that are held starred."""
    slot = window.slot
    winning = {place for win in window.wins for place in win.places}
    labels = {
        place: symbol + (f" {amount(value)}" if value else "") + "*" * (place in window.held)
        for place, (symbol, value) in window.contents().items()
    }
    width = max(map(columns_of, (*slot.symbols, *labels.values()))) + 2
    # A sideways reel adds a cell above some reels, so the others start a row lower.
    drops = [int(slot.top is not None and at not in slot.top.over) for at in range(len(window.cells))]

    def shown(reel: int, row: int) -> str:
        symbol = labels.get((reel, row), "")
        text = f"[{symbol}]" if (reel, row) in winning else symbol
        spare = width - columns_of(text)
        text = " " * (spare // 2) + text + " " * (spare - spare // 2)
        return Styled(text, "bold yellow") if (reel, row) in winning else text

    edge, side = Styled("  +" + "+".join(["-" * width] * len(drops)) + "+", "dim"), Styled("|", "dim")
    rows: list[Line] = [
        ("  ", side, *(piece for reel, drop in enumerate(drops) for piece in (shown(reel, row - drop), side)))
        for row in range(max(len(cells) + drop for cells, drop in zip(window.cells, drops, strict=True)))
    ]
    return [edge, *rows, edge, *([Styled("  * held", "dim")] if window.held else [])]
