"""The index, lookup tables and books that Stake Engine takes."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, ulp
from pathlib import Path

import zstandard

from parsheet.analysis.analysis import analyze
from parsheet.analysis.simulation import job_of
from parsheet.bankroll.pay_distribution import common_unit
from parsheet.errors import GameError, OutOfReach
from parsheet.exporting.books import BookWriter, Shelf
from parsheet.exporting.result import Export, Mode
from parsheet.exporting.weights import LARGEST, weights
from parsheet.model.game import Model, Play
from parsheet.model.values import Number, text, tidy
from parsheet.results import Figure, PlayResult, exact, numeric, simulated, to_float, unknown
from parsheet.rules.program import play_program
from parsheet.runtime.budget import SHARES
from parsheet.runtime.files import save_all
from parsheet.runtime.options import Options
from parsheet.simulate.warnings import arrangements

MOST_BOOKS = 1_000_000
_STEP = 10
"""Payouts are hundredths of the bet, and multiples of this."""


def export(
    model: Model, plays: Sequence[Play], folder: Path, options: Options, *, bet: Number | None, books: int
) -> Export:
    if not (plays := [each for each in plays if each.stake]):
        raise GameError("there is no play with a stake to export", model.where)
    if books != int(books) or not 1 <= books <= MOST_BOOKS:
        raise GameError(f"the number of books must be a whole number from 1 to {MOST_BOOKS:,}, not {books}")
    if bet is not None and bet <= 0:
        raise GameError("the bet must be more than 0 coins")
    if folder.exists() and not folder.is_dir():
        raise GameError(f"cannot write {folder}: it is a file, and an export is a folder")
    for play in plays:
        _check_fits(model, play, options.strategy)
    bet = bet or min(each.bet for each in model.plays.values() if each.stake)
    exporter = _Exporter(model, bet, int(books), options)
    modes = [exporter.mode(play) for play in plays]
    exporter.files["index.json"] = json.dumps({"modes": exporter.index}, indent=1).encode() + b"\n"
    save_all({folder / name: content for name, content in exporter.files.items()}, make_folders=True)
    warnings = tuple(dict.fromkeys(exporter.warnings))
    return Export(
        game=model.name, bet=bet, seed=options.seed, files=tuple(exporter.files), modes=tuple(modes), warnings=warnings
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


@dataclass
class _Exporter:
    model: Model
    bet: Number
    books: int
    options: Options
    files: dict[str, bytes] = field(default_factory=dict)
    index: list[dict[str, str | float]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def mode(self, play: Play) -> Mode:
        known: dict[Number, int] = {}
        unfit: set[Number] = set()

        def payout(total: Number) -> int:
            if total not in known:
                steps = Fraction(total * 100, _STEP) / self.bet
                known[total] = _STEP * floor(steps + Fraction(1, 2))
                unfit.update([total] if steps.denominator > 1 else [])
                if total < 0 or known[total] > LARGEST:
                    cause = f"a round of {play.name!r} can pay {to_float(total):g}, which Stake Engine cannot"
                    raise GameError(cause, play.where)
            return known[total]

        # Only the distribution is wanted, and the hunt's own rounds stand in for it where it cannot be had.
        figures, listed = self._analysed(play, False), None
        with suppress(OutOfReach):
            listed = self._analysed(play, True).distribution
        chances: dict[int, Fraction] = {}
        for each in listed.wins if listed and listed.tail.value is not None else ():
            chance = each.probability.fraction or Fraction(max(0.0, float(each.probability)))
            chances[payout(each.win)] = chances.get(payout(each.win), 0) + chance
        tail = max(0.0, float(listed.tail)) if listed and chances else 1.0
        job = job_of(self.model, play, self.options.strategy)
        self.warnings += arrangements(job.program)
        telling = play_program(self.model, play, strategy=self.options.strategy, events=True)
        writer = BookWriter(job, telling, payout, self.options.seed)
        writer.collect(self.books, self.options.progress)
        met = writer.hunt(
            chances if tail < 1e-9 else None, self.options.budget * SHARES["largest win"], self.options.progress
        )
        if tail > 1e-9:
            beyond = {each: n for each, n in met.items() if each > max(chances, default=-1) and each in writer.shelf}
            chances |= {each: Fraction(tail) * n / sum(beyond.values()) for each, n in beyond.items()}
        if tail == 1:
            self.warnings.append(f"the chances of {play.name!r} are those of {met.total():,} rounds played")
        if unfit:
            self._warn_of_rounding(play, unfit, known)
        return self._written(play, figures, chances, tail, writer.shelf)

    def _analysed(self, play: Play, listing: bool) -> PlayResult:
        result = analyze(self.model, [play], self.options, distribution=listing, exact=listing, detail="return")
        self.warnings += [] if listing else result.warnings
        return result.plays[play.name]

    def _warn_of_rounding(self, play: Play, unfit: set[Number], known: dict[Number, int]) -> None:
        example, fitting = min(unfit), tidy(common_unit([self.bet, *(each * _STEP for each in known)]))
        self.warnings.append(
            f"Stake Engine pays in tenths of the bet, so {len(unfit):,} totals of {play.name!r} are rounded: a win of "
            f"{to_float(example):g} on a bet of {to_float(self.bet):g} pays {known[example] / 100:g} bets; "
            f"with --bet {text(fitting)} all would fit"
        )

    def _written(
        self, play: Play, figures: PlayResult, chances: dict[int, Fraction], tail: float, shelf: Shelf
    ) -> Mode:
        assert figures.rtp is not None and play.stake is not None
        cost, rtp = tidy(Fraction(play.stake) / self.bet), figures.rtp
        target = rtp.fraction if rtp.fraction is not None or rtp.value is None else Fraction(rtp.value)
        by_payout = weights(
            chances, {each: len(books) for each, books in shelf.items()}, target and target * cost * 100
        )
        total, name = sum(by_payout.values()), self._name(play)
        rows = list(_rows(shelf, by_payout))
        table = "".join(f"{number},{weight},{payout}\n" for number, (weight, payout, _) in enumerate(rows))
        lines = (
            f'{{"id":{at},"events":{events},"payoutMultiplier":{pay}}}\n' for at, (_, pay, events) in enumerate(rows)
        )
        entry = {"events": f"books_{name}.jsonl.zst", "weights": f"lookUpTable_{name}_0.csv"}
        self.files[entry["events"]] = zstandard.compress("".join(lines).encode())
        self.files[entry["weights"]] = table.encode()
        self.index.append({"name": name, "cost": to_float(cost), **entry})
        table_rtp = Fraction(sum(weight * payout for weight, payout, _ in rows), 100 * total) / cost
        moved = sum(max(0.0, weight / total - float(chances.get(each, 0))) for each, weight in by_payout.items())
        sure = chances == {each: Fraction(weight, total) for each, weight in by_payout.items()}
        if (missed := max(chances)) > max(shelf):
            sizes = f"{max(shelf) / 100:,g} bets, and the game can pay {missed / 100:,g}"
            self.warnings.append(f"the largest win found for {play.name!r} is {sizes}; a larger --budget looks longer")
        return Mode(
            name=name,
            play=play.name,
            cost=cost,
            books=len(rows),
            payouts=len(shelf),
            rtp=rtp,
            table_rtp=exact(table_rtp),
            gap=_gap(table_rtp, rtp),
            moved=unknown("the game's own chances are out of reach")
            if tail == 1
            else exact(0)
            if sure and not tail
            else numeric(moved, tail + 1e-9),
            largest=Fraction(max(shelf), 100),
        )

    def _name(self, play: Play) -> str:
        """A name that is safe in a file's, and is not another mode's even where letter case does not count."""
        name = re.sub(r"[^a-z0-9_]", "_", play.name.lower())[:60]
        while any(each["name"] == name for each in self.index):
            name += "_"
        return name


def _rows(shelf: Shelf, by_payout: dict[int, int]) -> Iterator[tuple[int, int, str]]:
    """The weight, payout and events of each book. A payout's books share its weight by how often they were met."""
    for payout in sorted(shelf):
        books: Counter[str] = shelf[payout]
        spare, left = by_payout[payout] - len(books), books.total()
        for events, often in books.items():
            share = spare * often // left
            spare, left = spare - share, left - often
            yield 1 + share, payout, events


def _gap(table: Fraction, rtp: Figure) -> Figure:
    if rtp.value is None:
        return rtp
    if rtp.fraction is not None:
        return exact(table - rtp.fraction)
    gap = to_float(table) - rtp.value
    return numeric(gap, rtp.error + ulp(rtp.value)) if rtp.error is not None else simulated(gap, rtp.stderr or 0)
