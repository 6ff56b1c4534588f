"""Estimates a game's figures by playing it.

`job` says what is played, and an engine (`interpreted`, `compiled` or `remote`) plays any stretch of it into a `tally`.
`schedule` shares the stretches of a run among threads, and a `checkpoint` keeps the run. `figures` reads the tallies,
and `warnings` says when to doubt them.
"""
