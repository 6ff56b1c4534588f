"""A solved round, read as the figures of a play."""
