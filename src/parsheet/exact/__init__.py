"""The engine that reasons: it takes every outcome of every draw. The rest of the package uses only these names.

Importing it imports neither NumPy nor LLVM.
"""

from parsheet.exact.enumeration.clusters import spin_of
from parsheet.exact.figures.figures import Detail
from parsheet.exact.passes.drawn_totals import with_drawn_totals
from parsheet.exact.passes.inlining import inlined
from parsheet.exact.passes.mean_values import with_mean_values
from parsheet.exact.plays import Analysed, analyze_play, refuse_endless_growth
from parsheet.exact.races.analysis import analyze_race
from parsheet.exact.random_walk import NetWins, independent_net_wins, net_wins
from parsheet.exact.reels.pay_hits import entry_hits, table_hits
from parsheet.exact.reels.queries import Query
from parsheet.exact.reels.spin import Spin
from parsheet.exact.reels.strip_order import order_matters
from parsheet.exact.reels.tables import LineFactors, line_factors, slot_result
from parsheet.exact.statespace.transitions import DRAWS
from parsheet.exact.strata import EARLIER, Law, Split, split
from parsheet.exact.strategies import best_strategy

__all__ = [
    "DRAWS",
    "EARLIER",
    "Analysed",
    "Detail",
    "Law",
    "LineFactors",
    "NetWins",
    "Query",
    "Spin",
    "Split",
    "analyze_play",
    "analyze_race",
    "best_strategy",
    "entry_hits",
    "independent_net_wins",
    "inlined",
    "line_factors",
    "net_wins",
    "order_matters",
    "preload",
    "refuse_endless_growth",
    "slot_result",
    "spin_of",
    "split",
    "table_hits",
    "with_drawn_totals",
    "with_mean_values",
]


def preload() -> None:
    """Import now what the analysis of a large slot would import late."""
    from parsheet.exact.reels import second_moment, sweep  # noqa: F401
