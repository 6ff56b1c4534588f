"""`analyze --sweep`: one figure against one param."""

import argparse
from fractions import Fraction

from parsheet.api import Game, chosen
from parsheet.checking.expectations import Absent, find
from parsheet.cli import options, status, terminal
from parsheet.cli.progress import ProgressBar
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.cli.views.figures import is_share
from parsheet.errors import GameError, OutOfReach
from parsheet.gamefile.expect import read_expected
from parsheet.gamefile.loader import check_param, load_model
from parsheet.model.game import Model, Play
from parsheet.model.values import Value, tidy
from parsheet.report import formatting
from parsheet.report.cells import Cell, stated
from parsheet.report.document import Row, Table
from parsheet.results import FORMAT, Figure, PlayResult, RaceResult, Result, exact, plain, unknown
from parsheet.runtime.progress import quietly

MAX_POINTS = 10_001
_Column = tuple[str, str, str]
"""`plays` or `races`, a name there, and the path of a figure within it."""


def points(written: str, steps: int | None, usual: Value) -> list[Value]:
    """The values that `A..B` or `A,B,C` means for a param whose value is `usual`."""
    if ".." not in written:
        if steps or "," not in written:
            raise GameError(f"write a sweep as NAME=A..B, with or without --steps, or as NAME=A,B,C, not {written!r}")
        try:
            return list(options.setting(f"values=[{written}]")[1])
        except argparse.ArgumentTypeError:
            raise GameError("the values of a sweep must be separated by commas, as in lines=1,5,15") from None
    low, high = (read_expected(each) for each in written.split("..", 1))
    if low is None or high is None or low.number == high.number:
        raise GameError(f"{written!r} is not a range between two different numbers, such as 1..15 or 0.4..0.6")
    start, span = low.number, Fraction(high.number - low.number)
    whole = steps is None and type(usual) is int and not low.slack and start.denominator == span.denominator == 1
    steps = steps or (10 if not whole else int(abs(span)) if abs(span) <= 50 else 20)
    if steps >= MAX_POINTS:
        raise GameError(f"a sweep has at most {MAX_POINTS - 1:,} steps")
    found = [start + span * at / steps for at in range(steps + 1)]
    return [round(each) if whole else tidy(each) for each in found]


def run_sweep(args: argparse.Namespace) -> int:
    model = options.model_of(args)
    name, _, written = (each.strip() for each in args.sweep.partition("="))
    check_param(name, model.params, model.where)
    values = points(written, args.steps, model.params[name])
    columns = [
        ("plays", each.name, args.figure or ("rtp" if each.stake else "mean"))
        if isinstance(each, Play)
        else ("races", each.name, args.figure or "wins.0")
        for each in chosen(model, args.play)
    ]
    results = _analyses(args, name, values)
    figures = _figures(columns, results)
    warnings = [
        f"at {name} = {formatting.written(point)}: {warning}"
        for point, result in zip(values, results, strict=True)
        for warning in (result.warnings if isinstance(result, Result) else (str(result),))
        if warning not in model.warnings
    ]
    warnings = [*model.warnings, *warnings]
    if args.format == "json":
        head = {"format": FORMAT, "game": model.name, "variant": model.variant, "warnings": warnings}
        swept = {".".join(column): each for column, each in figures.items()}
        terminal.show_json(plain(head | {"param": name, "values": values, "figures": swept}))
    else:
        terminal.show(_lines(model, name, values, figures))
    terminal.warn(warnings)
    return status.DONE


def _analyses(args: argparse.Namespace, name: str, values: list[Value]) -> list[Result | GameError]:
    """A value at which the game makes no sense, as the end of a range often is, gives its error."""
    listed = bool(args.figure) and args.figure.split(".")[0] in ("distribution", "length")
    results: list[Result | GameError] = []
    with ProgressBar() as progress:
        for at, point in enumerate(values):
            progress(f"sweeping {name}", at, len(values))
            try:
                game = Game(load_model(args.game, args.variant, dict(args.set) | {name: point}))
                results.append(options.called(game.analyze, args, distribution=listed, progress=quietly))
            except OutOfReach:
                raise
            except GameError as error:
                results.append(error)
    if isinstance(results[0], GameError) and not any(isinstance(each, Result) for each in results):
        raise results[0]
    return results


def _figures(columns: list[_Column], results: list[Result | GameError]) -> dict[_Column, list[Figure]]:
    """The figures of each play or race that has the one asked for."""
    found, why = {}, "the game has no plays or races"
    for column in columns:
        figures, seen = [], False
        for result in results:
            try:
                if isinstance(result, GameError):
                    figures.append(unknown(result.cause))
                    continue
                figure, never = _figure(getattr(result, column[0])[column[1]], column[2])
                figures.append(figure)
                seen, why = seen or not never, never or why
            except Absent as absent:
                why = str(absent)
                figures.append(unknown(why))
        if seen:
            found[column] = figures
    if not found:
        raise GameError(f"there is no such figure to sweep: {why}")
    return found


def _figure(part: PlayResult | RaceResult, path: str) -> tuple[Figure, str]:
    keys = path.split(".")
    if len(keys) > 3 and keys[0] in ("labels", "marks", "jackpots"):  # A name may have dots of its own.
        keys[1:-1] = [".".join(keys[1:-1])]
    item, never = find(part, keys)
    if not isinstance(item, Figure | int | Fraction):
        raise Absent(f"{path} holds several figures; name one, as in labels.win.rtp or wins.0")
    return item if isinstance(item, Figure) else exact(item), never


def _lines(model: Model, name: str, values: list[Value], figures: dict[_Column, list[Figure]]) -> list[Line]:
    points = [Cell(each) if type(each) in (int, Fraction) else formatting.written(each) for each in values]
    tables = []
    for (_, part, path), column in figures.items():
        cells = [stated(each, "percent" if is_share(path) else "decimal") for each in column]
        known = sorted((each for each in cells if each.value is not None), key=lambda each: each.value)
        spread = known[-1].value - known[0].value if known else 0
        bars = [
            0 if each.value is None else 1 + 39 * float((each.value - known[0].value) / spread) if spread else 40
            for each in cells
        ]
        ends = [formatting.shown(each, formatting.TERMINAL) for each in (*known[:1], *known[-1:])]
        note = f"The bars run from {' to '.join(ends)}." if spread else ""
        rows: list[Row] = list(zip(points, cells, strict=True))
        tables.append(Table(f"{part}: {path} against {name}", (name, path), rows, note=note, bars=bars))
    return [Styled(model.name, "bold"), *rendered(tables)]
