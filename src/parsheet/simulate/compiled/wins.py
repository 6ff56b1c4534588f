"""A window's single wins as the rules see them: structs with the fields of `WIN_FIELDS`."""

from parsheet.machine.scoring import Win
from parsheet.model.values import Value
from parsheet.native.heap import Struct
from parsheet.native.kernel import Words, bail, bit_count, inline, kernel, trailing_zeros
from parsheet.native.numbers import mul
from parsheet.native.site import Backend, Site
from parsheet.native.tagged_values import NONE, Tuple, burn, detail, integer, new_struct, new_tuple
from parsheet.rules.operations import WIN_FIELDS
from parsheet.simulate.compiled.layout import LINE, WAYS, WIN, Listed, Pays, Window, as_window


@inline
def _wins(word: int) -> int:
    return _listed(as_window(word))


@kernel
def _listed(window: Window) -> Tuple:
    pays, count, win = window.reels.pays, 0, window.listed
    while win and window.win:
        count, win = count + 1, win.next
    made, win = new_tuple(count), window.listed
    for at in range(count):
        places = _places(pays, win)
        fields = new_tuple(len(WIN_FIELDS))
        fields.items[0], fields.items[1] = pays.kinds[win.kind], win.name
        fields.items[2] = win.number + 1 << 3 if win.kind == LINE else NONE
        fields.items[3] = (_reels(places) if win.kind == WAYS else places.size) << 3
        fields.items[4], fields.items[5] = places, mul(mul(integer(win.amount), window.times), pays.scales[win.kind])
        made.items[at], win = new_struct(WIN, fields, 1), win.next
    return made


@inline
def _places(pays: Pays, win: Listed) -> Tuple:
    size = 0
    for word in range(pays.mask_words):
        size += bit_count(win.cells[word])
    made, at = new_tuple(size), 0
    burn(30 + 2 * size)
    for word in range(pays.mask_words):
        cells, pairs = win.cells[word], Words(pays.places + 8 * 64 * word)
        while cells:
            made.items[at] = pairs[trailing_zeros(cells)]
            at, cells = at + 1, cells & cells - 1
    return made


@inline
def _reels(places: Tuple) -> int:
    reels = 0
    for at in range(places.size):
        reels |= 1 << (Tuple(places.items[at]).items[0] >> 3)
    return bit_count(reels)


@inline
def _field(win: int, at: int) -> int:
    if not detail(win, WIN):
        bail()
    return Tuple(detail(win, WIN)).items[at]


def _write_field(site: Site) -> str:
    return site.call(_field, site["win"], WIN_FIELDS.index(site.op.name.removeprefix("win_")))


def _fields(win: Win) -> tuple[Value, ...]:
    return tuple(getattr(win, f"win_{name}")() for name in WIN_FIELDS)


def _win(kind: str, symbol: str, line: int | None, _: int, places: Value, pay: Value) -> Win:
    return Win(kind, symbol, pay, frozenset(places), line)


WINS = Backend(
    {"wins": _wins}, {f"win_{name}": _write_field for name in WIN_FIELDS}, structs={WIN: Struct(_win, Win, _fields)}
)
