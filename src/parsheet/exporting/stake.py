"""The index, lookup tables and books that Stake Engine takes."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import IO

from parsheet.analysis.simulation import job_of
from parsheet.bankroll.pay_distribution import common_unit
from parsheet.checking.findings import Finding
from parsheet.checking.limits import table_verdicts
from parsheet.compliance import modes
from parsheet.compliance.profile import BUILT_INS, load_profile
from parsheet.errors import GameError, cause_of
from parsheet.exporting.books import Books
from parsheet.exporting.chances import Chances
from parsheet.exporting.plain_events import plain_events
from parsheet.exporting.result import Export, Mode
from parsheet.exporting.sampling import Sampler
from parsheet.exporting.sdk_events import SdkEvents
from parsheet.exporting.steering import steer
from parsheet.exporting.tables import book_weights, described, differences
from parsheet.exporting.targets import Fit, measure
from parsheet.exporting.weights import LARGEST, SAFE
from parsheet.model.game import Model, Play
from parsheet.model.targets import Target
from parsheet.model.values import Number, text, tidy
from parsheet.results import to_float
from parsheet.rules.ir import Program
from parsheet.rules.program import play_program
from parsheet.runtime.budget import SHARES
from parsheet.runtime.files import save_all
from parsheet.runtime.options import Options
from parsheet.simulate.warnings import arrangements

MOST_BOOKS = 1_000_000
_STEP = 10
"""Payouts are hundredths of the bet, and multiples of this."""


def export(
    model: Model,
    plays: Sequence[Play],
    folder: Path,
    options: Options,
    *,
    bet: Number | None,
    books: int,
    events: str = "plain",
    fit: bool = False,
) -> Export:
    if not (plays := [each for each in plays if each.stake]):
        raise GameError("there is no play with a stake to export", model.where)
    if books != int(books) or not 1 <= books <= MOST_BOOKS:
        raise GameError(f"the number of books must be a whole number from 1 to {MOST_BOOKS:,}, not {books}")
    if bet is not None and bet <= 0:
        raise GameError("the bet must be more than 0 coins")
    if events not in ("plain", "sdk"):
        raise GameError(f"the events can be 'plain' or 'sdk', not {events!r}")
    if fit and not any(each.play == play.name for each in model.targets for play in plays):
        raise GameError("there is nothing to fit the tables to; give the plays `targets`", model.where)
    if folder.exists() and not folder.is_dir():
        raise GameError(f"cannot write {folder}: it is a file, and an export is a folder")
    for play in plays:
        _check_fits(model, play, options.strategy)
    bet = bet or min(each.bet for each in model.plays.values() if each.stake)
    exporter = _Exporter(model, bet, int(books), options, events == "sdk", fit)
    try:
        made = [exporter.mode(play) for play in plays]
        exporter.files["index.json"] = json.dumps({"modes": exporter.index}, indent=1).encode() + b"\n"
        save_all({folder / name: content for name, content in exporter.files.items()}, make_folders=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GameError(f"cannot keep the books in a temporary file: {cause_of(error)}") from None
    finally:
        for content in exporter.files.values():
            if not isinstance(content, bytes):
                content.close()
    rules = table_verdicts(load_profile(str(BUILT_INS / "stake.yaml")), exporter.judged)
    return Export(
        game=model.name,
        bet=bet,
        seed=options.seed,
        files=tuple(exporter.files),
        modes=tuple(made),
        warnings=tuple(dict.fromkeys(exporter.warnings)),
        findings=(*rules, *exporter.findings),
    )


def _check_fits(model: Model, play: Play, strategy: str | None) -> None:
    program = play_program(model, play, strategy=strategy, meters=False)
    faults = {
        "keeps a memory from round to round": program.remembers,
        "feeds a jackpot": any(each.contribution for each in model.jackpots.values()),
        "has wagers": program.uses("wager"),
        "has choices; --strategy can make them for the player": program.uses("choose"),
    }
    for fault in (fault for fault, found in faults.items() if found):
        cause = f"Stake Engine deals each round whole, by itself and at a fixed cost, but {play.name!r} {fault}"
        raise GameError(cause, play.where)


def _rounded(bet: Number, total: Number) -> int:
    """The payout of a total."""
    return _STEP * int((200 * total + _STEP * bet) // (2 * _STEP * bet))


@dataclass
class _Exporter:
    model: Model
    bet: Number
    rounds: int
    options: Options
    for_sdk: bool
    fit: bool
    files: dict[str, bytes | IO[bytes]] = field(default_factory=dict)
    index: list[dict[str, str | float]] = field(default_factory=list)
    judged: list[modes.Mode] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def mode(self, play: Play) -> Mode:
        known: dict[Number, int] = {}

        def payout(total: Number) -> int:
            if total not in known:
                known[total] = _rounded(self.bet, total)
                if total < 0 or known[total] > LARGEST:
                    cause = f"a round of {play.name!r} can pay {to_float(total):g}, which Stake Engine cannot"
                    raise GameError(cause, play.where)
            return known[total]

        chances = Chances(self.model, play, self.options, payout)
        self.warnings += chances.warnings
        program = play_program(self.model, play, strategy=self.options.strategy, events=True)
        style = SdkEvents(program, self.bet, partial(_rounded, self.bet)) if self.for_sdk else plain_events
        targets = list(self._targets(play))
        books = Books(style, payout, [measure(each, play) for each in targets])
        self._fill(books, play, program, chances)
        self._warn_of_rounding(play, known)
        name, cost = self._name(play), tidy(Fraction(play.stake or 0) / self.bet)
        table = natural = book_weights(books, chances, cost)
        if targets:
            table = (fit := Fit(targets, books, cost)).weights(natural)
            self.findings += fit.findings(table, name)
        mode = replace(described(name, play.name, cost, books, table, chances), fitted=table != natural)
        if mode.fitted:
            cause = f"the table of {play.name!r} has been reweighted to meet its targets"
            self.warnings.append(f"{cause}: it is no longer the game that the reels and the rules describe")
        else:
            self.warnings += differences(mode)
        self._write(mode, books, table)
        return mode

    def _targets(self, play: Play) -> Iterator[Target]:
        for each in self.model.targets if self.fit else ():
            if each.play == play.name and each.kind == "top_award":
                self.warnings.append(f"the table of {play.name!r} is not fitted to `top_award`; a `band` will do")
            elif each.play == play.name and each.is_ranged:
                yield each

    def _fill(self, books: Books, play: Play, program: Program, chances: Chances) -> None:
        """Ordinary rounds, then rarer ones met by chance, then those that must be built."""
        job, progress = job_of(self.model, play, self.options.strategy), self.options.progress
        seconds = self.options.budget * SHARES["largest win"]
        self.warnings += arrangements(job.program)
        sampler = Sampler(job, program, books, self.options.seed)
        sampler.collect(self.rounds, progress)
        sampler.search(chances.listed if chances.are_listed else None, seconds * 3 / 4, progress)
        most = (LARGEST - _STEP) * self.bet // 100
        ceiling, built = most if chances.largest is None else min(chances.largest, most), {}

        def keeps(payout: int, chance: Fraction) -> bool:
            """With no largest win to aim at, a round is of use only if a weight can be as small as its chance."""
            return chances.largest is not None or max(chance, chances.listed.get(payout, 0)) * SAFE >= 1

        if books.largest < _rounded(self.bet, ceiling):
            starts = [state for _, state in sampler.best]
            built = steer(program, books, starts, ceiling=ceiling, keeps=keeps, seconds=seconds / 4, progress=progress)
        chances.learn(sampler.met, sampler.tally, built)
        if chances.tail == 1:
            self.warnings.append(f"the chances of {play.name!r} are those of {sampler.met.total():,} rounds played")

    def _warn_of_rounding(self, play: Play, known: dict[Number, int]) -> None:
        if unfit := [total for total, payout in known.items() if payout * self.bet != 100 * total]:
            example, fitting = min(unfit), tidy(common_unit([self.bet, *(each * _STEP for each in known)]))
            self.warnings.append(
                f"Stake Engine pays in tenths of the bet, so {len(unfit):,} totals of {play.name!r} are rounded: a win "
                f"of {to_float(example):g} on a bet of {to_float(self.bet):g} pays {known[example] / 100:g} bets; "
                f"with --bet {text(fitting)} all would fit"
            )

    def _write(self, mode: Mode, books: Books, table: list[int]) -> None:
        entry = {"events": f"books_{mode.name}.jsonl.zst", "weights": f"lookUpTable_{mode.name}_0.csv"}
        self.index.append({"name": mode.name, "cost": to_float(mode.cost), **entry})
        self.files[entry["events"]] = books.packed()
        rows = enumerate(zip(table, books.payouts, strict=True))
        self.files[entry["weights"]] = "".join(f"{at},{weight},{payout}\n" for at, (weight, payout) in rows).encode()
        in_bets = map(cache(lambda payout: tidy(Fraction(payout, 100))), books.payouts)
        self.judged.append(modes.table_mode(mode.name, mode.cost, zip(table, in_bets, strict=True)))

    def _name(self, play: Play) -> str:
        """A name that is safe in a file's, and is not another mode's even where letter case does not count."""
        name = re.sub(r"[^a-z0-9_]", "_", play.name.lower())[:60]
        while any(each["name"] == name for each in self.index):
            name += "_"
        return name
