"""Holds a game against a profile of a jurisdiction's or a platform's limits. It certifies nothing."""
