"""What the functions of one program share while they are compiled."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field

from parsheet.model.game import Jackpot, Race
from parsheet.model.values import Value
from parsheet.rules.syntax import Source


@dataclass(frozen=True)
class Unit:
    source: Source
    names: Mapping[str, Value]
    definitions: Mapping[str, ast.FunctionDef] = field(default_factory=dict)
    cells: Mapping[str, int] = field(default_factory=dict)
    """Memory cells by name. The compiler's own have names in brackets, which rules cannot write."""
    jackpots: Mapping[str, Jackpot] = field(default_factory=dict)
    race: Race | None = None
    strategy: str | None = None
    """The function that answers each `choose`, where the user gives one."""
    events: bool = False
    """Whether `emit` is compiled. No figure depends on it, so engines are spared it."""
    surveying: bool = False
    """Whether this is only a check of the whole rules, in which words for plays and for races are both allowed."""


MINE, THEIRS, MOVER, TOTAL = "(mine)", "(theirs)", "(mover)", "(paid so far)"
WIN_JACKPOT = "(jackpot)"


def score_cell(player: int) -> str:
    return f"(score {player + 1})"


def meter_cell(jackpot: str) -> str:
    """The cell that holds the rounds played since a jackpot was last won."""
    return f"(rounds on {jackpot})"
