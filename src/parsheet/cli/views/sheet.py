"""A whole result: the game, then each play, race and slot."""

from math import inf

from parsheet.cli.terminal import Line
from parsheet.cli.views.document import rendered, section, titled
from parsheet.cli.views.figures import amount
from parsheet.cli.views.strategy import strategy_lines
from parsheet.model.game import Model
from parsheet.report import brief
from parsheet.report.formatting import counted, settings
from parsheet.results import Result


def title(model: Model) -> list[Line]:
    return [titled(model.name, settings(model.variant, model.params, inf))]


def result_lines(model: Model, result: Result, *, tables: bool = False, values: bool = False) -> list[Line]:
    """`tables` leaves nothing out, and `values` lists what each option of each choice is worth."""

    def played(rounds: int | None, noun: str) -> str:
        return f"{counted(rounds, noun)} simulated with seed {result.seed}" if rounds else ""

    lines = title(model)
    if not model.plays and not model.races:
        lines += ["", "The game has no `plays` or `races`."]
    for name, play in result.plays.items():
        staked = "" if play.stake is None else f"{'opening ' if play.mean_staked else ''}stake {amount(play.stake)}"
        lines += section(f"Play {name}", staked, played(play.rounds, "round"))
        lines += rendered(brief.play_parts(play, tables))
        lines += strategy_lines(model, play.strategy or (), "mean net win", tables, values)
    for name, race in result.races.items():
        goal = f"{counted(len(race.wins), 'player')}, first to {amount(model.races[name].target)}"
        lines += section(f"Race {name}", goal, played(race.rounds, "race"))
        lines += rendered(brief.race_parts(race))
        lines += strategy_lines(model, race.strategy or (), "chance of winning", tables, values)
    for name, slot in result.slots.items():
        from parsheet.report.brief_slots import slot_parts

        lines += section(f"Slot {name}", f"{amount(slot.cycle)} combinations")
        lines += rendered(slot_parts(model.slots[name], slot, tables))
    if tables and (sources := rendered(brief.draw_parts(model))):
        lines += [*section("Chances and decks"), *sources]
    return lines
