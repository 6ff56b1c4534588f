"""How a run of the rules on abstract values, or of rewritten rules, asks for something other than the next op."""

from typing import Any

from parsheet.errors import GameError, OutOfReach


class Signal(GameError):
    """Not a fault. It is a `GameError` so that the machine records where it stopped."""

    def __init__(self, subject: Any, detail: Any = None) -> None:
        super().__init__("")
        self.subject, self.detail = subject, detail


class Fork(Signal):
    """The abstract value must fork, by `subject.split(detail)`, before the op can go on."""


class Refine(Signal):
    """The graph was built on too coarse a view of `subject`, and must be built again: see `Abstraction.refine`."""


class Refused(Signal):
    """No abstract value within reach can answer; `detail` says why."""

    detail: OutOfReach
