"""One spin of a slot: the chance of each set of answers to the rules' queries, and what is won with it.

Each figure is worked out when it is first asked for, by the cheapest method that gives it, and can go out of reach
without taking the others along.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from parsheet.errors import OutOfReach
from parsheet.exact.reels.automata import determinised, hitting
from parsheet.exact.reels.columns import multiplying
from parsheet.exact.reels.cost import slot_task
from parsheet.exact.reels.means import means
from parsheet.exact.reels.pay_automata import Derivation, PayAutomaton, kinds_of, pay_automata
from parsheet.exact.reels.queries import CENSUS, Answers, Contexts, Query, contexts_of, view_of
from parsheet.exact.reels.strip_order import order_matters, win_depends_on_order
from parsheet.model.layer import Layer
from parsheet.model.slot import Slot
from parsheet.model.values import Number, tidy
from parsheet.runtime.budget import Budget, Undetermined

if TYPE_CHECKING:
    from parsheet.exact.reels.sweep import Sweep


T = TypeVar("T")
Listing: TypeAlias = Iterable[tuple[Answers, Number, Iterable[tuple[str, Number, int]], int]]
"""Classes of windows: each one's answers, its win, the sum and number of its pays of each kind, and its weight."""
Scan: TypeAlias = Callable[[Slot, int, Number, Sequence[Query], Budget], Listing]
_WORTH_TRYING = 0.5
"""The seconds that a sweep which will be needed later may take, before a figure turns to a method of its own."""


def _once(method: Callable[..., T]) -> Callable[..., T]:
    """Caches what a method gives, or the `OutOfReach` that it raises, so that the work is not spent again."""

    @wraps(method)
    def cached(self: "Spin", *args: str) -> T:
        key = (method.__name__, *args)
        if key not in self._known:
            try:
                self._known[key] = method(self, *args)
            except OutOfReach as error:
                self._known[key] = type(error)(error.cause, error.where)
        known: T | OutOfReach = self._known[key]
        if isinstance(known, OutOfReach):
            raise type(known)(known.cause, known.where)
        return known

    return cached


class Spin:
    """One spin at `times=1`. Sums are over windows, each term times the window's weight.

    With `probing`, reels known only by their counts take other orders. Without `thorough`, `wins` and `most` are not
    expected to be asked for. No automaton can follow clusters, so a slot that pays them needs a `scan`, which
    goes through strips alone and draws no values.
    """

    def __init__(
        self,
        slot: Slot,
        lines: int,
        bet: Number,
        queries: tuple[Query, ...],
        work: Budget,
        probing: bool = False,
        *,
        thorough: bool = True,
        held: Layer | None = None,
        scan: Scan | None = None,
    ) -> None:
        self.slot, self.lines, self.bet, self.queries = slot, lines, bet, queries
        self._task, self._thorough, self._scan = slot_task(work, slot), thorough, scan
        view = view_of(slot, queries)
        draws_cells = slot.reels[0].independent or multiplying(slot) or view.valued
        if slot.cluster_pays and (not scan or held or draws_cells or any(each.op == CENSUS for each in queries)):
            raise OutOfReach(f"the clusters of {slot.name!r} cannot be followed reel by reel", slot.where)
        self._payers = pay_automata(slot, view, held, probing, self._task)
        self._counting = [each for each in queries if not each.about_win]
        self._asked = {each.op for each in queries}
        self._known: dict[tuple[str, ...], Any] = {}
        self.kinds, self._held = kinds_of(slot), held
        # Automata pay whole numbers, which these scales turn into whole numbers of one unit.
        scales = {kind: bet.numerator if kind == "scatter" or slot.in_bets else bet.denominator for kind in self.kinds}
        self._scales = {kind: scale for kind, scale in scales.items() if scale}
        self._denominator = self._payers.denominator * bet.denominator
        self.total = self._payers.window.total

    @cached_property
    def weights(self) -> dict[Answers, int]:
        """Each possible set of answers, with its weight."""
        return {answers: weight for answers, _, _, weight in self._cases}

    @_once
    def pays(self, kind: str) -> dict[Answers, tuple[Number, int]]:
        """The sum of the amounts of one kind of pay, and of their number."""
        if kind not in self._scales:
            return dict.fromkeys(self.weights, (0, 0))
        if "win" in self._asked:
            at = 1 + 2 * list(self._scales).index(kind)
            sums = self._each_win(lambda _, totals: totals[at : at + 2])
            return {answers: (self._coins(amount), count) for answers, (amount, count) in sums.items()}
        amounts, counts = self._means(kind)
        return self._if_won([(self._coins(a), n) for a, n in zip(amounts, counts, strict=True)], (0, 0))

    @_once
    def squares(self) -> dict[Answers, Number]:
        """The sum of the squares of the wins."""
        if "win" in self._asked:
            return self._each_win(lambda win, totals: tidy(self._coins(win) ** 2 * totals[0]))
        return self._if_won([self._coins(each, 2) for each in self._squares()], 0)

    @_once
    def quiet(self) -> dict[Answers, int]:
        """The weight of the windows that win nothing."""
        if self._asked & {"win", "won"}:
            return {answers: 0 if win else weight for answers, _, win, weight in self._cases}
        return dict(zip(self.weights, self._quiet(), strict=True))

    @_once
    def most(self) -> dict[Answers, Number]:
        """The largest win."""
        if "win" in self._asked:
            return self._each_win(lambda win, _: self._coins(win))
        return self._if_won([self._coins(each) for each in self._most()], 0)

    @_once
    def wins(self) -> dict[Answers, dict[Number, int]]:
        """The weight of each win."""
        if "win" in self._asked:
            return self._each_win(lambda win, totals: {self._coins(win): totals[0]})
        listed = self._listed()
        return {
            answers: {self._coins(win): totals[0] for win, totals in listed[at].items() if won in (None, win > 0)}
            for answers, at, won, _ in self._cases
        }

    def _coins(self, units: int, power: int = 1) -> Number:
        return units if self._denominator == 1 else tidy(Fraction(units, self._denominator**power))

    @cached_property
    def _contexts(self) -> Contexts:
        return contexts_of(self._payers.window, self.lines, self._counting, self._task)

    @cached_property
    def _cases(self) -> list[tuple[Answers, int, int | None, int]]:
        """Each set of answers, with its context, the win or its truth if either is asked about, and its weight."""
        contexts = self._contexts
        cases: Iterator[tuple[int, int | None, int]] = ((at, None, n) for at, n in enumerate(contexts.weights))
        if "win" in self._asked:
            cases = ((at, win, totals[0]) for at, wins in enumerate(self._listed()) for win, totals in wins.items())
        elif "won" in self._asked:
            both = enumerate(zip(contexts.weights, self._quiet(), strict=True))
            cases = ((at, won, n - quiet if won else quiet) for at, (n, quiet) in both for won in (False, True))
        return [(self._answers(contexts.answers[at], win), at, win, weight) for at, win, weight in cases if weight]

    def _answers(self, counts: Answers, win: int | None) -> Answers:
        if win is None:
            return counts
        left = iter(counts)
        return tuple(
            win > 0 if each.op == "won" else self._coins(win) if each.op == "win" else next(left)
            for each in self.queries
        )

    def _if_won(self, by_context: Sequence[T], otherwise: T) -> dict[Answers, T]:
        """A figure to which windows that win nothing add nothing."""
        return {answers: otherwise if won is False else by_context[at] for answers, at, won, _ in self._cases}

    def _each_win(self, figure: Callable[[int, list[int]], T]) -> dict[Answers, T]:
        listed = self._listed()
        return {answers: figure(win or 0, listed[at][win or 0]) for answers, at, win, _ in self._cases}

    def _need_order(self) -> None:
        if win_depends_on_order(self.slot, self.lines, self._counting) or (self._held and order_matters(self.slot)):
            cause = f"it depends on the order of the strips of {self.slot.name!r}, and only their counts are given"
            raise Undetermined(cause, self.slot.where)

    def _all(self, make: Derivation | None, *kinds: str) -> list[PayAutomaton]:
        return [each for kind in kinds or self._scales for each in self._payers.of(kind, self.lines, make, self._task)]

    def _means(self, kind: str) -> tuple[list[int], list[int]]:
        if kind == "cluster":
            at = 1 + 2 * list(self._scales).index(kind)
            amounts, counts = ([sum(t[n] for t in wins.values()) for wins in self._listed()] for n in (at, at + 1))
            return amounts, counts
        window, contexts = self._payers.window, self._contexts
        amounts, counts = (means(self._all(make, kind), window, contexts, self._task) for make in (None, hitting))
        return [amount * self._scales[kind] for amount in amounts], counts

    @_once
    def _sweep(self) -> "Sweep":
        """The sweep of all payers. If the rules ask for the win, it has two more channels for each kind of pay."""
        from parsheet.exact.reels.sweep import Sweep, Term

        kinds = list(self._scales) if "win" in self._asked else []
        terms = []
        for each in self._all(determinised):
            scale = self._scales[each.kind]
            terms.append(Term(each, (scale, *(n * (kind == each.kind) for kind in kinds for n in (scale, 0)))))
        for each in self._all(hitting) if kinds else ():
            terms.append(Term(each, (0, *(n * (kind == each.kind) for kind in kinds for n in (0, 1)))))
        return Sweep(terms, 1 + 2 * len(kinds), self._payers.window, self._contexts, self._task)

    @_once
    def _swept(self) -> "Sweep":
        self._sweep().grown()
        return self._sweep()

    def _swept_within(self, allowance: float) -> bool:
        try:
            return self._sweep().grown(allowance)
        except OutOfReach:
            return False

    @_once
    def _listed(self) -> list[dict[int, list[int]]]:
        """For each context and win: the weight, and if need be the sums of amount and number for each kind of pay."""
        self._need_order()
        if "cluster" in self._scales:
            return self._scanned()
        from parsheet.exact.reels.path_sums import distributed

        return distributed(self._swept())

    def _scanned(self) -> list[dict[int, list[int]]]:
        assert self._scan
        found: dict[Answers, dict[int, list[int]]] = {answers: {} for answers in self._contexts.answers}
        places = {kind: 1 + 2 * at for at, kind in enumerate(self._scales)}
        for answers, won, pays, weight in self._scan(self.slot, self.lines, self.bet, self._counting, self._task.work):
            win = int(won * self._denominator)
            totals = found[answers].setdefault(win, [0] * (1 + 2 * len(places)))
            totals[0] += weight
            for kind, amount, count in pays:
                totals[places[kind]] += weight * int(amount * self._denominator)
                totals[places[kind] + 1] += weight * count
        return list(found.values())

    @property
    def _from_list(self) -> bool:
        return "cluster" in self._scales or isinstance(self._known.get(("_listed",)), list)

    def _squares(self) -> list[int]:
        self._need_order()
        if self._from_list:
            return [sum(win * win * totals[0] for win, totals in wins.items()) for wins in self._listed()]
        from parsheet.exact.reels.path_sums import squared
        from parsheet.exact.reels.second_moment import SecondMoment

        payers = self._all(None)
        pairs = SecondMoment(payers, self._scales, self._payers.window, self._contexts, self._task)
        if not self._task.work.allows(pairs.cost):
            return squared(self._swept())
        if pairs.cost > _WORTH_TRYING / 50 and self._swept_within(max(pairs.cost / 2, _WORTH_TRYING * self._thorough)):
            return squared(self._sweep())
        return pairs.squares()

    @_once
    def _quiet(self) -> list[int]:
        self._need_order()
        if self._from_list:
            return [wins.get(0, [0])[0] for wins in self._listed()]
        from parsheet.exact.reels.path_sums import unpaid
        from parsheet.exact.reels.sweep import Sweep, Term

        terms = [Term(each, (1,)) for each in self._all(hitting)]
        sweep = Sweep(terms, 1, self._payers.window, self._contexts, self._task, within=0)
        sweep.grown()
        return unpaid(sweep)

    def _most(self) -> list[int]:
        self._need_order()
        if self._from_list:
            return [max(wins) for wins in self._listed()]
        from parsheet.exact.reels.max_win import largest_wins
        from parsheet.exact.reels.path_sums import largest

        if self._swept_within(_WORTH_TRYING):
            return largest(self._sweep())
        return largest_wins(self._sweep().terms, self._payers.window, self._contexts, self._task)
