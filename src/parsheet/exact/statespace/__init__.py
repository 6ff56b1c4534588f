"""Builds the graph of a round's states."""
