"""A game without cycles, as layers: each holds the distinct states that stand at one fork."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from parsheet.exact.columnar.batch import Batch, Origin
from parsheet.exact.columnar.columns import Array, Column, is_array
from parsheet.exact.columnar.packs import Pack
from parsheet.model.values import Value
from parsheet.rules.ir import Op

if TYPE_CHECKING:
    from parsheet.exact.columnar.subset_sums import LastDeal


@dataclass(eq=False)
class Arrival:
    """Some edges from one layer to another."""

    origin: Origin
    size: int
    to: "Layer | None"
    """None at the end of the round."""
    rows: Column = None
    """For each edge, its row in that layer, or None for the rows in order; at the end, its ledger."""

    @property
    def sources(self) -> Array:
        return slice(None) if self.origin.rows is None else self.origin.rows

    @cached_property
    def _sorted(self) -> tuple[Array, Array]:
        keys = (np.arange(self.size) if self.origin.rows is None else self.origin.rows.astype(int)) << 32
        keys += self.origin.outcome
        return keys[order := np.argsort(keys, kind="stable")], order

    def edge(self, row: int, outcome: int) -> int | None:
        rows, outcomes = self.origin[:2]
        if not is_array(outcomes) and (outcomes != outcome or rows is None):
            return row if outcomes == outcome else None
        keys, order = self._sorted
        at = keys.searchsorted(key := row << 32 | outcome)
        return int(order[at]) if at < len(keys) and keys[at] == key else None

    def row(self, edge: int) -> int:
        return edge if self.rows is None else int(self.rows[edge]) if is_array(self.rows) else self.rows


@dataclass(eq=False)
class Layer:
    op: Op | None
    """None for the start, and for a table of final hands: each of their rows has one edge."""
    size: int = 1
    total: int = 1
    """Of the weights of each row's edges. For a choice, 1."""
    arrivals: list[Arrival] = field(default_factory=list)
    states: Batch | None = None
    """Kept for a choice."""
    options: tuple[Column, ...] = ()
    outcomes: dict[Value, int] | Pack = field(default_factory=dict)
    """What tells the number of a draw's outcome."""
    last_deal: "LastDeal | None" = None
    """In place of arrivals."""

    @property
    def following(self) -> list["Layer"]:
        return [self.last_deal.table.layer] if self.last_deal else [each.to for each in self.arrivals if each.to]

    def follow(self, row: int, outcome: int) -> tuple[Arrival, int]:
        """An edge's arrival, and its row there."""
        for each in self.arrivals:
            if (edge := each.edge(row, outcome)) is not None:
                return each, each.row(edge)
        raise AssertionError("an outcome came up that the layer does not have")
