"""Many states that stand at one place in the rules."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from parsheet.exact.columnar.columns import Array, Column, arrays_of, grouped, joined, shape, taken
from parsheet.rules.ir import Function, Op


@dataclass(slots=True)
class Frame:
    function: Function
    pc: int
    registers: dict[int, Column]

    @property
    def live(self) -> tuple[int, ...]:
        return self.function.live[self.pc]


class Origin(NamedTuple):
    """The edge by which each state was reached. None of these but `seen` is in the dictionary."""

    rows: Array | None = None
    """None for every row, in order."""
    outcome: Column = 0
    weight: Column = 1
    seen: Column = 0


@dataclass(slots=True)
class Batch:
    size: int
    frames: list[Frame]
    memory: tuple[Column, ...]
    decks: tuple[Column, ...]
    """For each deck, a tuple of the words that hold its counts: none, if it will not be drawn from again."""
    left: tuple[int, ...]
    """The cards in each deck."""
    ledger: Column
    origin: Origin = Origin()  # noqa: RUF009

    @property
    def op(self) -> Op:
        return self.frames[-1].function.code[self.frames[-1].pc]

    @property
    def state(self) -> tuple[Column, ...]:
        """A register that is live and was never set holds the dictionary's first value."""
        held = tuple(tuple(frame.registers.get(each, 0) for each in frame.live) for frame in self.frames)
        return held, self.memory, self.decks, self.ledger

    @property
    def place(self) -> Hashable:
        """Equal for batches that can be joined."""
        return tuple((each.function, each.pc) for each in self.frames), self.left, shape(self.state)

    def with_state(self, state: Sequence[Column], size: int, origin: Origin = Origin()) -> "Batch":  # noqa: B008
        held, memory, decks, ledger = state
        pairs = zip(self.frames, held, strict=True)
        frames = [Frame(each.function, each.pc, dict(zip(each.live, values, strict=True))) for each, values in pairs]
        return Batch(size, frames, memory, decks, self.left, ledger, origin)

    def copy(self, origin: Origin) -> "Batch":
        return self.with_state(self.state, self.size, origin)

    def only(self, rows: Array) -> "Batch":
        sources, *rest = self.origin
        origin = Origin(rows.astype("int32") if sources is None else sources[rows], *taken(tuple(rest), rows))
        return self.with_state(taken(self.state, rows), len(rows), origin)

    def changed(self, change: Callable[[Frame, int, Column], Column]) -> "Batch":
        """With a function of each live register."""
        frames = [
            Frame(f.function, f.pc, {at: change(f, at, f.registers.get(at, 0)) for at in f.live}) for f in self.frames
        ]
        return replace(self, frames=frames)

    def resume(self, result: Column) -> "Batch":
        frame = self.frames[-1]
        if (target := frame.function.code[frame.pc].target) is not None:
            frame.registers[target] = result
        frame.pc += 1
        return self

    def distinct(self) -> tuple["Batch", Array]:
        """Each state once, and each row's place among those."""
        first, groups = grouped(arrays_of(self.state), self.size)
        return self.with_state(taken(self.state, first), len(first)), groups


def together(batches: Sequence[Batch]) -> Batch:
    sizes = [each.size for each in batches]
    return batches[0].with_state(joined([each.state for each in batches], sizes), sum(sizes))
