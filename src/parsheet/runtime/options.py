"""What a user may set for any job, whatever the game."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from parsheet.runtime.budget import BUDGET
from parsheet.runtime.progress import Progress, quietly

if TYPE_CHECKING:
    from parsheet.cluster.connection import Cluster


@dataclass(frozen=True, kw_only=True)
class Options:
    budget: float = BUDGET
    """The work that each analysis may do, in seconds of one ordinary core."""
    precision: float | None = None
    """How far the interval of a return that an analysis simulates may reach."""
    patience: float = math.inf
    """The most seconds of play for reaching that precision."""
    strategy: str | None = None
    """The function of the rules that makes every choice, or None for best play."""
    seed: int = 1
    seed_is_random: bool = False
    """Whether the seed was drawn because none was given, so that a checkpoint's own may take its place."""
    workers: int | None = None
    """None for one on each core."""
    progress: Progress = quietly
    cluster: "Cluster | None" = None
