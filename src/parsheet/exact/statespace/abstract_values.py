"""Values that stand for many outcomes at once: a window, a large pool, or an exploding roll that has gone high.

Each answers what it can. Asked more, it stops the machine with a signal, and the graph either forks
at that point or is built again with an abstract value that knows more.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction

from parsheet.exact.passes.random_sums import SumMachine
from parsheet.exact.signals import Signal
from parsheet.model.values import Table, Value
from parsheet.rules.ir import Op
from parsheet.rules.ops import FORKS


class AbstractValue(ABC):
    @property
    @abstractmethod
    def key(self) -> Hashable:
        """Equal for two abstract values that will behave alike."""

    @abstractmethod
    def escaped(self) -> Signal:
        """The signal for being handed to code that needs an ordinary value."""


class Unlisted(AbstractValue):
    """An abstract tuple or number. It lives only in registers, where `AbstractMachine` sees each use of it."""

    @property
    @abstractmethod
    def serials(self) -> frozenset[int]:
        """Which draws it came from, among those that are alive together."""

    @abstractmethod
    def renumbered(self, serials: dict[int, int]) -> "Unlisted": ...

    @abstractmethod
    def apply(self, name: str, args: list[Value], plainly: Callable[[list[Value]], Value]) -> Value:
        """The result of an op of which this is an argument. `plainly` does the op on ordinary values."""


class AbstractMachine(SumMachine):
    """A slower machine, for while an `Unlisted` value is about."""

    def _step(self, op: Op, args: list[int], target: int, onward: int) -> Callable[[list[Value]], int]:
        if op.name in FORKS or op.name in ("move", "call", "return", "jump", "branch"):
            return super()._step(op, args, target, onward)
        ordinary = super()._step(op, args, target, onward)
        loose = super()._step(op, list(range(1, len(args) + 1)), 0, onward)

        def plainly(values: list[Value]) -> Value:
            registers = [None, *values]
            loose(registers)
            return registers[0]

        def step(registers: list[Value]) -> int:
            for each in args:
                if type(registers[each]) not in _PLAIN and isinstance(registers[each], Unlisted):
                    registers[target] = registers[each].apply(op.name, [registers[at] for at in args], plainly)
                    return onward
            return ordinary(registers)

        return step


_PLAIN = frozenset({int, str, type(None), Fraction})
_TRUTHS = (object(), object())


def frozen(values: Iterable[Value]) -> tuple[Hashable, ...]:
    """A key that is equal only for values that the rules cannot tell apart: so True is not 1."""
    return tuple([each if type(each) in _PLAIN else _frozen(each) for each in values])


def _frozen(value: Value) -> Hashable:
    kind = type(value)
    if kind is tuple:
        return frozen(value)
    if kind is bool:
        return _TRUTHS[value]
    if kind is Table:
        return Table, id(value)
    return (AbstractValue, value.key) if isinstance(value, AbstractValue) else value
