"""Games and results as a notebook shows them: the PAR sheet's tables and charts, as HTML with no script."""

from collections.abc import Iterable
from pathlib import Path

from parsheet.bankroll import Bankroll
from parsheet.model.game import Model
from parsheet.report.cells import Cell
from parsheet.report.document import Part, Remark, Row, Table
from parsheet.report.formatting import counted, escaped, provenance, settings, unplaced, written
from parsheet.report.headlines import Headlines
from parsheet.report.page import part_html
from parsheet.report.rule_tables import rule_parts
from parsheet.report.slots import slot_parts
from parsheet.report.summary import bankroll_summary, on_screen, summary
from parsheet.results import PlayResult, RaceResult, Result

_OPEN = 3
"""Of more plays or slots than this, each is folded."""


def _whole(title: str, about: Iterable[str], warnings: Iterable[str], body: Iterable[str]) -> str:
    style = Path(__file__).with_name("notebook.css").read_text(encoding="utf-8")
    heading = f"<h2>{escaped(title)}<small>{escaped(', '.join(about))}</small></h2>" if title else ""
    cautions = _parts([Remark("Warnings", list(map(unplaced, warnings)), "warning")])
    # The last two classes keep MathJax from reading a symbol's dollar signs.
    opening = '<div class="parsheet tex2jax_ignore mathjax_ignore">'
    return f"<style>{style}</style>{opening}{heading}{cautions}{''.join(body)}</div>"


def _parts(parts: Iterable[Part]) -> str:
    return "".join(map(part_html, on_screen(parts)))


def _folded(title: str, body: str, opened: bool = False) -> str:
    return f"<details{' open' * opened}><summary>{escaped(title)}</summary>{body}</details>" if body else ""


def _figures(heads: Headlines, parts: list[Part]) -> str:
    tables = [each for each in parts if isinstance(each, Table)]
    first = _parts([heads.table(), *(each for each in parts if not isinstance(each, Table))])
    return first + _folded(", ".join(dict.fromkeys(each.title for each in tables)), _parts(tables))


def _result_html(result: Result) -> str:
    subjects: dict[str, PlayResult | RaceResult] = {f"Play {name}": each for name, each in result.plays.items()}
    subjects |= {f"Race {name}": each for name, each in result.races.items()}
    summaries = {name: summary(each) for name, each in subjects.items()}
    keys = {"rtp": "Return", "mean": "Mean", "hit": "Hit rate", "sd": "Standard deviation", "wins 1": "Player 1 wins"}
    rows: list[Row] = [[name, *(heads.cells.get(key, "") for key in keys)] for name, (heads, _) in summaries.items()]
    body = [_parts([Table("Side by side", ("", *keys.values()), rows)] * (len(rows) > 1))]
    for name, each in subjects.items():
        played = f", {counted(each.rounds, 'round')} simulated with seed {result.seed}" if each.rounds else ""
        body.append(_folded(name + played, _figures(*summaries[name]), len(subjects) <= _OPEN))
    return _whole(result.game, settings(result.variant, result.params), result.warnings, body)


def _bankroll_html(found: Bankroll) -> str:
    about = [*settings(found.variant, found.params), f"play {found.play}"]
    about += [f"goal {written(found.goal)}"] * (found.goal is not None)
    about += [f"at most {counted(found.rounds, 'round')}"] if found.rounds else []
    return _whole(found.game, about, found.warnings, [_figures(*bankroll_summary(found))])


def _game_html(model: Model) -> str:
    """What the file gives. No play is analysed, as that could take minutes."""
    facts = {**provenance(model), "Notes": model.notes, "Variants": ", ".join(model.variants)}
    bets: list[Row] = [[name, "" if e.stake is None else Cell(e.stake), "", ""] for name, e in model.plays.items()]
    bets += [[name, "", Cell(each.players), Cell(each.target)] for name, each in model.races.items()]
    about = Table("", ("", ""), [[name, fact] for name, fact in facts.items() if fact], graded=False)
    body = [_parts([about, Table("", ("Play or race", "Stake", "Players", "Target"), bets, graded=False)])]
    for name, slot in model.slots.items():
        from parsheet.exact import slot_result

        if slot.strip_rules and slot.strip_rules.blank:
            body.append(_parts([Remark(f"Slot {name}", ["It has `strip_rules` and no reels yet. Tuning makes them."])]))
            continue
        parts, strips, _ = slot_parts(slot, slot_result(slot))
        body.append(_folded(f"Slot {name}", _parts(parts), len(model.slots) <= _OPEN))
        body.append(_folded(f"Strips of {name}", _parts(strips)))
    body.append(_folded("Rules", _parts(rule_parts(model)), not model.slots))
    return _whole(model.name, settings(model.variant, model.params), model.warnings, body)


def html(shown: Model | Result | PlayResult | RaceResult | Bankroll) -> str:
    if isinstance(shown, Model):
        return _game_html(shown)
    if isinstance(shown, Result):
        return _result_html(shown)
    return _bankroll_html(shown) if isinstance(shown, Bankroll) else _whole("", (), (), [_figures(*summary(shown))])
