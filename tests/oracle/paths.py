"""One path through a round. CPython runs the rules from the start, following a script of outcomes."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from inspect import signature
from itertools import permutations, product
from math import prod
from types import SimpleNamespace

from oracle import exact_python, positions
from oracle.chains import TooLarge, rational
from oracle.hands import poker, subsets
from oracle.reading import Source
from oracle.windows import Layer, Window

WORDS = "draw pool odds choose pay mark wager jackpot emit spin show layer memory race keep remove shuffle reveal poker"


class Faulty(Exception):
    """The rules go wrong on some path."""

    def __init__(self, script, cause):
        super().__init__(script, cause)
        self.script, self.cause = script, cause


@dataclass
class Fork(BaseException):
    """Where a script ran out: a draw, whose outcomes have chances, or a choice."""

    position: str
    outcomes: tuple
    chances: tuple | None
    line: int = 0
    knowing: dict | None = None


class _TargetReached(BaseException):
    pass


@lru_cache(maxsize=2000)
def _handfuls(weights, n, replaced, spelling):
    """The chance of each sorted handful of n. `spelling` keeps the cache from taking True for 1."""
    if replaced:
        draws = product(weights, repeat=n)
    else:
        draws = permutations([(card, 1) for card, copies in weights for _ in range(copies)], n)
    found = Counter()
    for drawn in draws:
        found[tuple(sorted(value for value, _ in drawn))] += prod(weight for _, weight in drawn)
    if not found:
        raise ValueError("too few to draw from")
    total = found.total()
    return [(handful, rational(Fraction(weight) / total)) for handful, weight in found.items()]


class Table:
    """Where one game is played: it gives the rules their words. A jackpot pays its seed; `meters` adds the rest."""

    def __init__(self, game, bet=1, strategy=None):
        self.game, self.bet, self.reached = game, bet, set()
        self.memory, self.race = SimpleNamespace(), SimpleNamespace()
        code, self.places = positions.compiled(game.rules, game.parameters(strategy))
        words = {name: getattr(self, name) for name in WORDS.split()}
        words |= {"_noted": positions.noted, "_reach": self.reached.add}
        self.functions = exact_python.run(code, words | game.values | game.chances | game.decks | game.slots)
        self.strategy = strategy and self.functions[strategy]
        self._start((), None)

    def _start(self, script, race):
        self.script, self.partial, self.tumbles = list(reversed(script)), [], 0
        self.events, self.fresh = [], 0
        """Each (kind, name, amount) of the path so far, and the first that came after the script's last outcome."""
        self.decks = {deck: dict(deck.weights) for deck in self.game.decks.values()}
        self.race.mine, self.race.theirs, self.race.target, self.race.mover = race or (0, 0, None, None)

    def follow(self, function, memory, script, race=None):
        """The fork at which a script runs out, or None if the round ends.

        In a race, `race` is the mover's score, the best other score, the target and the mover.
        """
        self._start(script, race)
        vars(self.memory).update(zip(self.game.memory, memory, strict=True))
        try:
            self.functions[function]()
        except Fork as fork:
            return fork.with_traceback(None)
        except _TargetReached:
            pass
        except RecursionError:
            raise TooLarge from None
        except (ArithmeticError, LookupError, TypeError, ValueError, NameError, AttributeError) as cause:
            raise Faulty(script, cause) from cause
        return None

    def _position(self):
        return repr((positions.position(self.places), self.partial, vars(self.memory), [*self.decks.values()]))

    def _scripted(self):
        self.fresh = len(self.events)
        return self.script.pop()

    def drawn(self, outcomes, counted=True):
        """The script's next outcome. Those of one word's several draws are kept in `partial` until it is done."""
        if not self.script:
            raise Fork(self._position(), *zip(*outcomes(), strict=True))
        outcome = self._scripted()
        self.events += [("draw", None, 1)] * counted
        return outcome

    def part(self, weights):
        """A draw that a spin, a tumble or a layer makes for one cell."""
        allowed = tuple(weights.items())
        (outcome,) = self.drawn(lambda: _handfuls(allowed, 1, True, repr(allowed)), counted=False)
        self.partial.append(outcome)
        return outcome

    poker = staticmethod(poker)

    def keep(self, items):
        return self.choose(subsets(items))

    def remove(self, deck, cards):
        for card in cards:
            if not self.decks[deck].get(card):
                raise ValueError("no such card")
            self.decks[deck][card] -= 1

    def shuffle(self, deck):
        self.decks[deck] = dict(deck.weights)

    def reveal(self, value):
        """The games of this oracle reveal at once all that they hide. `cards.brute_force` follows the others."""
        return value

    def pool(self, source, n, without=(), hidden=False):
        source = Source(Counter(source)) if isinstance(source, tuple) else source
        weights = self.decks.get(source, source.weights)

        def handfuls():
            allowed = tuple((value, weight) for value, weight in weights.items() if value not in without)
            return _handfuls(allowed, n, not source.is_deck, repr(allowed))

        handful = self.drawn(handfuls)
        for card in handful if source.is_deck else ():
            weights[card] -= 1
        return handful

    def draw(self, source, n=None, without=(), hidden=False):
        return self.pool(source, 1, without)[0] if n is None else sum(self.pool(source, n, without))

    def odds(self, p, hidden=False):
        if not 0 <= p <= 1:
            raise ValueError("not a chance")
        return self.drawn(lambda: [each for each in ((True, rational(p)), (False, 1 - rational(p))) if each[1]])

    def choose(self, options):
        if not options:
            raise ValueError("no options")
        if self.script and not self.strategy:
            return self._scripted()
        frame = next(positions.frames())
        if self.strategy:
            known = frame.f_locals | {"options": options}
            return self.strategy(**{each: known[each] for each in signature(self.strategy).parameters if each in known})
        live = self.places[frame.f_locals["_notes"][0]]
        knowing = {name: value for name, value in frame.f_locals.items() if name in live}
        knowing |= {f"memory.{name}": value for name, value in vars(self.memory).items()}
        knowing |= {"race.mine": self.race.mine, "race.theirs": self.race.theirs}
        raise Fork(self._position(), tuple(options), None, frame.f_lineno, knowing)

    def pay(self, amount, label="win"):
        if amount + 0:
            self.events.append(("pay", str(label), amount + 0))
        self.race.mine += amount
        if self.race.target is not None and self.race.mine >= self.race.target:
            raise _TargetReached

    def mark(self, name):
        self.events.append(("mark", str(name), 1))

    def wager(self, amount):
        if amount < 0 or self.race.target is not None:
            raise ValueError("a negative wager, or one in a race")
        self.events.append(("wager", None, amount))

    def jackpot(self, name):
        if self.game.jackpots[name].limit is not None or self.race.target is not None:
            raise ValueError("the rules cannot win this jackpot")
        self.pay(self.game.jackpots[name].seed, name)
        self.mark(f"jackpot {name}")

    def emit(self, kind, **details):
        pass

    def spin(self, slot, lines=all, times=1, label=None, paid=True, held=None):
        fall = self.drawn(slot.spins)
        self.partial.append(fall)
        self.reached.add("spin")
        cells = held.cells if held else {}
        fall = fall.overlaid({place: symbol for place, (symbol, _) in cells.items()}) if cells else fall
        values = {place: value for place, (_, value) in cells.items()}
        return Window(self, slot, fall.cells, fall, lines, paid).valued(values).scored(times, label, scatters=True)

    def show(self, slot, cells, lines=all, times=1, label=None, paid=True):
        return Window(self, slot, cells, None, lines, paid).scored(times, label, scatters=False)

    def layer(self, places, symbol, value=None, slot=None):
        slot = slot or next(iter(self.game.slots.values()))
        if not all(0 <= reel < len(slot.heights) and 0 <= row < slot.height(reel) for reel, row in places):
            raise ValueError("outside the window")
        cells = {
            place: (symbol, slot.value(symbol, self) if value is None else value) for place in dict.fromkeys(places)
        }
        self.partial.clear()
        return Layer(slot, cells)
