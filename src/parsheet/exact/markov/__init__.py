"""Evaluates a graph of states as a Markov chain: its moments, its distribution and its stationary law."""
