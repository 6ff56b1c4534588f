"""Markov chains, solved by Gaussian elimination in rationals or floats. A chain maps a state to (chance, next)s."""

from fractions import Fraction

from flint import fmpq


class TooLarge(Exception):
    """The game is more than the oracle was asked to work out."""


def rational(number):
    """The same as a `Fraction`, but ten times as quick."""
    return fmpq(number.numerator, number.denominator) if isinstance(number, int | Fraction) else number


def plain(number):
    return Fraction(int(number.p), int(number.q)) if isinstance(number, fmpq) else number


def explored(starts, successors, most=5000):
    """The states that can be reached, in the order of their distance."""
    found, seen = list(starts), set(starts)
    for state in found:
        for each in successors(state):
            if each not in seen:
                seen.add(each)
                found.append(each)
        if len(found) > most:
            raise TooLarge
    return found


def accumulated(chain, reward):
    """From each state, the mean sum of `reward(state)` until play leaves the chain. Raises if it need not leave."""
    rows, sums, users = {}, {state: reward(state) for state in chain}, {state: set() for state in chain}
    for state, moves in chain.items():
        rows[state] = row = {}
        for chance, following in moves:
            if following in chain:
                row[following] = row.get(following, 0) + chance
                users[following].add(state)
    done = set()
    for state in reversed(rows):
        row = rows[state]
        done.add(state)
        if state in row:
            leaves = 1 - row.pop(state)
            sums[state] /= leaves
            row.update({each: share / leaves for each, share in row.items()})
        for user in users[state] - done:
            other = rows[user]
            share = other.pop(state)
            sums[user] += share * sums[state]
            for each, part in row.items():
                other[each] = other.get(each, 0) + share * part
                users[each].add(user)
    for state, row in rows.items():
        sums[state] += sum(share * sums[each] for each, share in row.items())
    return sums


def backwards(chain):
    found = {state: [] for state in chain}
    for state, moves in chain.items():
        for chance, following in moves:
            if following in found:
                found[following].append((chance, state))
    return found


def reach(chain, starts):
    return explored(starts, lambda state: [to for _, to in chain[state]])


def closed_classes(chain):
    back, classes, left = backwards(chain), [], list(chain)
    while left:
        state = left[0]
        while True:
            ahead, behind = reach(chain, [state]), set(reach(back, [state]))
            if behind.issuperset(ahead):
                break
            state = next(each for each in ahead if each not in behind)
        classes.append(ahead)
        left = [each for each in left if each not in behind]
    return classes


def long_run(chain, start, one):
    """For each class in which the chain may settle: the chance that it does, and the share of each of its states."""
    classes = closed_classes(chain)
    settled = {state for each in classes for state in each}
    passing = {state: moves for state, moves in chain.items() if state not in settled}
    found = []
    for closed in classes:
        home, inside = closed[0], set(closed)
        entering = accumulated(passing, lambda state, inside=inside: sum(p for p, to in chain[state] if to in inside))
        back = backwards({state: chain[state] for state in closed}) | {home: []}
        visits = accumulated(back, lambda state, home=home: one * (state == home))
        total = sum(visits.values())
        found.append((entering.get(start, one), {state: often / total for state, often in visits.items()}))
    return found
