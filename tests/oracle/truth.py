"""What the oracle knows of a game."""

from collections import namedtuple

Between = namedtuple("Between", "low high")
"""What is known of a largest win, which is infinite if there is none."""
Root = namedtuple("Root", "of")
"""A figure at which a rising function passes 0."""


class Truth(dict):
    """The figures by their paths."""

    slack = 0
    """How far each may be out, as a share of itself or of 1. It is 0 if they are exact."""
    is_strict = False
    """Whether a result may have no figure but these."""
    is_cut = False
    """Whether some paths were not followed to their ends."""
    is_independent = True
    """Whether no round depends on the one before."""
    decisions = ()
    has_values = True
    """Whether the values of a decision's options are defined. Under a cap they depend on what a meter holds."""
    has_offset = False
    """Whether only the differences between the values of a decision's options are defined."""
    reached = frozenset()
    """The comments of the lines that were played, and the kinds of win that came up."""
    totals = frozenset()
    """Every total that was found, before the long run too."""
