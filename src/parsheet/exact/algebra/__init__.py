"""Exact numbers, power series and systems of equations."""
