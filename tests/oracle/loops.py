"""The names by which tests ask for the figures of a round with no last path."""

from oracle.figures import play_figures


def loop_figures(game):
    return play_figures(game, "play")


def followed(game):
    figures = play_figures(game, "play", 20_000)
    return {path: value for path, value in figures.items() if path[0] not in ("max_win", "long_run_variance", "states")}
