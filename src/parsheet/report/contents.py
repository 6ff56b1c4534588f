"""Runs the analysis and the simulation, and puts the sections of a report in order."""

from collections.abc import Mapping
from importlib.metadata import version

from parsheet.analysis import analysis
from parsheet.gamefile.loader import load_model
from parsheet.model.game import Model
from parsheet.model.values import Value
from parsheet.report.document import Document, Remark, Row, Section, Table, filled
from parsheet.report.files import file_hashes
from parsheet.report.formatting import amount, counted, provenance, settings, unplaced, written
from parsheet.report.headlines import headlines, overview, race_headlines
from parsheet.report.hits import LINE_ODDS, hit_parts
from parsheet.report.many_rounds import Z, dependence, horizon_parts
from parsheet.report.methods import methods
from parsheet.report.plays import choices, features, holds, race_parts, sources
from parsheet.report.rule_tables import rule_parts
from parsheet.report.simulation_check import METHOD, SimulationCheck
from parsheet.report.slots import slot_parts
from parsheet.report.variants import variant_parts
from parsheet.report.wins import win_parts
from parsheet.results import Result
from parsheet.runtime.options import Options

_GRADES = (
    "Exact: worked out in whole numbers and fractions, and rounded only for display.",
    "Numeric: worked out in floating point, with a true bound on the error. The bound is shown, after ±, wherever it "
    "touches the digits given.",
    "Simulated: from play with random draws, ± the longer arm of a 99% interval. ≈ marks what is worked out from a "
    "simulated or rough figure.",
    "Unknown: shown as ?, with the reason.",
    "This document describes the game file named above. It does not certify any machine or program.",
)


def _overridden(model: Model) -> Mapping[str, Value]:
    """The params that were set when the game was loaded, which its variants get too."""
    usual = load_model(model.where.file).params
    return {name: value for name, value in model.params.items() if written(usual.get(name)) != written(value)}


def compose(model: Model, options: Options, only: str | None, rounds: int | None, confidence: int) -> Document:
    hashes, z = file_hashes(model), Z[confidence]
    result = analysis.analyze(model, model.subjects(only), options, distribution=True)
    plays = {name: headlines(play, z) for name, play in result.plays.items()}
    races = {name: race_headlines(race) for name, race in result.races.items()}
    body: list[Section] = []
    appendices: list[Section] = []
    for name, play in result.plays.items():
        bet = model.plays[name].bet if play.stake else None
        wins, every = win_parts(play, plays[name], bet)
        parts = [
            plays[name].table(),
            methods(play),
            *sources(play, plays[name]),
            *features(play, plays[name], bet),
            *wins,
        ]
        seed = None if rounds == 0 else options.seed
        more = dependence(model, model.plays[name], play, confidence, options.strategy, seed)
        parts += [*horizon_parts(play, plays[name], confidence, more), *holds(play)]
        parts += choices(play.strategy, "mean net win", model)
        body.append(Section(f"Play {name}", parts, _simulated(play.rounds, result)))
        appendices += [Section(f"Wins of {name}", [every])] if every else []
    for name, race in result.races.items():
        parts = [races[name].table(), *race_parts(race)]
        goal = f"{counted(len(race.wins), 'player')}, first to {amount(model.races[name].target)}. "
        body.append(Section(f"Race {name}", parts, goal + _simulated(race.rounds, result)))
    strips, line_odds = [], {}
    for name, slot in result.slots.items():
        parts, listing, cells = slot_parts(model.slots[name], slot)
        hits, line_odds[name] = hit_parts(model.slots[name], slot, cells)
        body.append(Section(f"Slot {name}", [*parts, *hits]))
        strips.append(Section(f"Strips of {name}", listing))
    warnings = list(result.warnings)
    if model.variants and model.variant is None:
        given = _overridden(model)
        others = [load_model(model.where.file, name, given) for name in model.variants]
        games = [(model, result), *((each, analysis.analyze(each, each.subjects(only), options)) for each in others)]
        said = [
            f"Variant {each.variant}: {unplaced(text)}"
            for _, each in games[1:]
            for text in each.warnings
            if text not in warnings
        ]
        body.append(Section("Variants", [*variant_parts(games, z), Remark("Warnings", said)]))
    checked = SimulationCheck(model, rounds, options)
    if rounds != 0:
        parts = [part for name, play in result.plays.items() for part in checked.parts(model.plays[name], play)]
        parts += [part for name, race in result.races.items() for part in checked.parts(model.races[name], race)]
        body.append(Section("Simulation", [*parts, Remark("Method", [METHOD] if parts else [])]))
    warnings += [f"the simulation of {name!r} disagrees with its analysis" for name in dict.fromkeys(checked.disagreed)]
    summary = [
        Remark("An inferred game", [model.inferred] * bool(model.inferred), "warning"),
        *overview(plays, races, z),
        Table("On one line, in one spin", LINE_ODDS, [[name, *row] for name, row in line_odds.items() if row]),
        Remark("Warnings", list(map(unplaced, warnings)), "warning"),
        _about(model, checked, hashes),
    ]
    sections = [Section("Summary", summary), *body, Section("Rules", list(rule_parts(model))), *strips, *appendices]
    sections.append(Section("How to read the figures", [Remark("", _GRADES)]))
    file, digest = next(iter(hashes.items()))
    subtitle = ", ".join([*settings(model.variant, model.params), *["changed by tuning"] * bool(model.tuned)])
    subtitle = ", ".join(filter(None, [subtitle, "reels inferred from a log" * bool(model.inferred)]))
    stamp = f"parsheet {version('parsheet')} · {file} · SHA-256 {digest[:16]}"
    return Document(model.name, subtitle, stamp, list(filled(sections)), warnings, not checked.disagreed)


def _simulated(rounds: int | None, result: Result) -> str:
    return f"Simulated figures are from {counted(rounds, 'round')}, with seed {result.seed}." if rounds else ""


def _about(model: Model, checked: SimulationCheck, hashes: Mapping[str, str]) -> Table:
    said = "not run" if checked.rounds == 0 else "nothing could be tested"
    if checked.disagreed or checked.agreed:
        said = f"agrees with the analysis in {counted(len(checked.agreed), 'test')}"
        said += f" and DISAGREES in {len(checked.disagreed)}" * bool(checked.disagreed)
    facts = {
        **provenance(model),
        "Notes": model.notes,
        "Strategy": f"the function {checked.options.strategy} makes every choice" if checked.options.strategy else "",
        "Simulation": said,
        "Made with": f"parsheet {version('parsheet')}",
    }
    rows: list[Row] = [[name, fact] for name, fact in facts.items() if fact]
    rows += [[name, f"SHA-256 {digest}"] for name, digest in hashes.items()]
    return Table("About this sheet", ("", ""), rows, graded=False)
