"""Visits every window of a spin, or every hand of a pool."""
