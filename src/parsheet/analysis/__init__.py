"""Drives the two engines, and joins their figures."""
