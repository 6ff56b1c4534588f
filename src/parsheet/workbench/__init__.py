"""The workbench: a page, in `page/`, and the server behind it.

`server` answers the page, behind `origin_check`, and reads and saves text through `folder`. It never parses a game:
each task of `worker` runs in a process of `pool`, which is killed when it passes a limit or the page loses interest.
"""
