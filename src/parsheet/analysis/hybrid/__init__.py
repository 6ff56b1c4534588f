"""Figures that are partly exact and partly simulated."""
