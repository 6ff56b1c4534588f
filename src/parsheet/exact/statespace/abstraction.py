"""How finely a program's values are told apart. It only gets finer, and is kept when a graph is built again."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from math import ceil

from parsheet.errors import OutOfReach
from parsheet.exact.enumeration.jobs import Scan
from parsheet.exact.passes.assumptions import Unproved
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.signals import Refine
from parsheet.exact.statespace.abstract_layer import AbstractLayer, Lumping
from parsheet.exact.statespace.abstract_pool import AbstractPool
from parsheet.exact.statespace.abstract_roll import AbstractRoll
from parsheet.exact.statespace.abstract_window import AbstractWindow
from parsheet.exact.statespace.positions import Site
from parsheet.model.sources import Deck

MAX_THRESHOLD = 4_000
"""How far past its least outcome an exploding roll is listed at most."""


@dataclass
class Abstraction:
    thorough: bool = True
    """Whether distributions will be asked for."""
    probing: bool = False
    """Whether reels given by counts alone are taken in a generic order, to see which figures depend on it."""
    questions: dict[Hashable, tuple[Query, ...]] = field(default_factory=dict)
    """What the rules ask of each site's windows after further draws."""
    listed: set[Hashable] = field(default_factory=set)
    """The sites whose windows or pools must be listed."""
    unlistable: dict[Hashable, OutOfReach] = field(default_factory=dict)
    layers: dict[tuple[int, ...], Lumping] = field(default_factory=dict)
    """For each shape of window, how finely its layers are told apart."""
    remembering: set[Hashable] = field(default_factory=set)
    thresholds: dict[Hashable, int] = field(default_factory=dict)
    classes: dict[int, tuple[int, ...]] = field(default_factory=dict)
    """For each deck and card, the first card that nothing so far has told from it."""
    unproved: frozenset[Unproved] = frozenset()
    """What passes have assumed wrongly."""
    cuts: dict[Site, OutOfReach] = field(default_factory=dict)
    spins: dict[Hashable, Spin] = field(default_factory=dict)
    scans: dict[Hashable, Scan] = field(default_factory=dict)

    def refine(self, need: Refine) -> None:
        subject, detail = need.subject, need.detail
        if isinstance(subject, Unproved):
            self.unproved |= {subject}
        elif isinstance(subject, Deck):
            at, self.classes[at] = detail
        elif isinstance(subject, AbstractRoll):
            for _, tail, scale in subject.tails:
                reach = tail.start - tail.roll.least
                self.thresholds[tail.site] = reach + max(ceil(detail / scale) + 1, reach // 2)
        elif isinstance(subject, AbstractPool) and detail == "remember":
            self.remembering.add(subject.site)
        elif isinstance(subject, AbstractLayer):
            self.layers[subject.slot.shape] = detail.finer(self.layers.get(subject.slot.shape, detail))
        elif isinstance(subject, AbstractWindow) and detail is not None:
            self.questions[subject.site] = (*self.questions.get(subject.site, ()), detail)
        else:
            self.listed.add(subject.site)
