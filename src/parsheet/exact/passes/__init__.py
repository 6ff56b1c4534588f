"""Rewrites a program into one that has the same figures and fewer states."""
