"""Markov decision processes: the best choices in a graph that has options."""
