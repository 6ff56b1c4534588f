"""Write a game of chance down once; get its exact odds and a simulation that checks them."""

from importlib import import_module
from typing import TYPE_CHECKING

from parsheet.api import Game, built_ins, import_sheets, load
from parsheet.errors import GameError, OutOfReach, Where
from parsheet.results import (
    Band,
    CapResult,
    Decision,
    Distribution,
    Figure,
    Hold,
    JackpotResult,
    LabelResult,
    MarkResult,
    NearMiss,
    PlayResult,
    RaceResult,
    Result,
    SlotResult,
    StateResult,
    WinChance,
)

if TYPE_CHECKING:
    from parsheet.auditing.result import Audit
    from parsheet.bankroll.result import Bankroll
    from parsheet.checking.findings import Check, Finding
    from parsheet.exporting.result import Export
    from parsheet.importing import Imported
    from parsheet.inference.result import Inferred
    from parsheet.report import Report
    from parsheet.tune.outcome import Tuned
else:

    def __getattr__(name: str) -> type:
        """The results of the larger jobs are imported when they are first named, to keep start-up short."""
        if name not in _HOMES:
            raise AttributeError(f"module 'parsheet' has no attribute {name!r}")
        return getattr(import_module(f"parsheet.{_HOMES[name]}"), name)


_HOMES = {
    "Audit": "auditing.result",
    "Bankroll": "bankroll.result",
    "Check": "checking.findings",
    "Export": "exporting.result",
    "Finding": "checking.findings",
    "Imported": "importing",
    "Inferred": "inference.result",
    "Report": "report",
    "Tuned": "tune.outcome",
}
__all__ = [
    "Audit",
    "Band",
    "Bankroll",
    "CapResult",
    "Check",
    "Decision",
    "Distribution",
    "Export",
    "Figure",
    "Finding",
    "Game",
    "GameError",
    "Hold",
    "Imported",
    "Inferred",
    "JackpotResult",
    "LabelResult",
    "MarkResult",
    "NearMiss",
    "OutOfReach",
    "PlayResult",
    "RaceResult",
    "Report",
    "Result",
    "SlotResult",
    "StateResult",
    "Tuned",
    "Where",
    "WinChance",
    "built_ins",
    "import_sheets",
    "load",
]
