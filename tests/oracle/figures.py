"""The figures of a play, each straight from its definition. A figure's key is its path in a result."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cache
from math import inf

from oracle import best_play
from oracle.chains import TooLarge, accumulated, backwards, explored, long_run, plain, rational, reach
from oracle.graph import HIT, Graph
from oracle.meters import Meter, award_events, net_until_won, outcomes
from oracle.paths import Table
from oracle.races import race_figures as race_figures
from oracle.truth import Between, Root, Truth

BANDS = (0, 1, 2, 5, 10, 20, 50, 100)
MOST_MEMORIES = 40


def play_figures(game, name, most=4000, strategy=None):
    """Raises `TooLarge` past about `most` paths' work."""
    truth = _Play(game, name, most, strategy).truth()
    if strategy and re.search(r"choose\(|keep\(", game.rules):
        best, mine = play_figures(game, name, most), truth
        key, sign = (("house_edge",), -1) if ("house_edge",) in truth else (("mean",), 1)
        truth["strategy_cost",], truth.slack = sign * (best[key] - mine[key]), max(best.slack, mine.slack)
    return truth


def terms_of(game, name):
    """The stake, the bet and the cap in coins."""
    terms = {key: game.number(each) for key, each in (game.plays[name] or {}).items()}
    bet = terms.get("bet", terms.get("stake", 1))
    return terms.get("stake"), bet, terms["cap"] * bet if "cap" in terms else None


class _Play:
    def __init__(self, game, name, most, strategy):
        self.game, self.most, self.found = game, most, Truth()
        self.stake, bet, self.cap = terms_of(game, name)
        self.meters = [Meter(key, each, self.stake) for key, each in game.jackpots.items()] if self.stake else []
        chooses = bool(re.search(r"choose\(|keep\(", game.rules)) and not strategy
        won = frozenset(meter.mark for meter in self.meters if chooses and meter.gain)
        self.graph = graph = Graph(Table(game, bet, strategy), name, most, chooses and self.cap is not None, won)
        self.first = tuple(game.memory.values())

        def following(memory):
            return [end.memory for end in graph.ends[graph.start((memory, None)).root]]

        self.remembers = len(explored([self.first], following, MOST_MEMORIES)) > 1
        if chooses:
            self._choose()
        progressives = [meter for meter in self.meters if meter.limit is None and meter.gain]
        explodes = any(min(each.weights.values()) < 1e-9 for each in game.chances.values())
        self.is_cut = explodes or any(node.edges is None for node in graph.nodes.values())
        self.is_finite = not explodes and graph.is_finite()
        self.number = rational if self.is_finite and not progressives else float
        self.law = cache(lambda memory: graph.law((memory, None), self.number))
        self.memories = explored([self.first], lambda memory: [after for *_, after in self.law(memory)[0]])
        for meter in progressives:
            meter.find_oldest({memory: self.law(memory)[0] for memory in self.memories}, most / 4)

    def _choose(self):
        """With memory, a discount next to 1 puts the long run first and the rounds on the way to it second.

        The best choices are known here only if they are the same whatever the meters hold.
        """
        graph, cap, stake = self.graph, self.cap, self.stake or 0
        is_cut = any(node.edges is None for node in graph.nodes.values())
        discount = 1 - rational(1) / 10**24
        tie = rational(1) / 10**9 if is_cut else rational(self.remembers) / 10**14

        def solved(age):
            def ending(node, end):
                following = [(discount, graph.starts[(end.memory, None) if end else node.root])] * self.remembers
                if end is None:
                    return 0, following
                gained = sum(each.size(age) - each.seed for each in self.meters if each.mark in end.marks)
                fallen = sum(each.size(age) for each in self.meters if each.limit is not None) if age else 0
                clipped = 0 if cap is None else min(0, cap - end.total - gained - fallen)
                return gained + fallen + clipped, following

            return best_play.optimise(graph, lambda book: book.total - book.wagered, ending, tie)

        growing, policies = any(meter.gain for meter in self.meters), set()
        for age in (1000, 3, 1, 0) if growing else (0,):
            ahead, worths = solved(age)
            policies.add(tuple(node.best for node in worths))
        if len(policies) > 1:
            raise TooLarge

        def shown(node, worth):
            return worth - rational(stake) - (ahead[graph.starts[node.root]] if self.remembers else 0)

        self.found.decisions = best_play.decisions(graph, worths, shown)
        self.found.has_values = not growing or cap is None
        self.found.has_offset = growing or self.remembers
        self.found.slack = 1e-7 if is_cut else 0

    def _paid(self, total):
        return total if self.cap is None or total < self.cap else self.cap

    def truth(self):
        found, number = self.found, self.number

        @cache
        def rounds_from(state):
            self.graph.spend(len(self.law(state[0])[0]) / (4 if self.meters else 10))
            return outcomes(self.law(state[0])[0], self.meters, state[1], number)

        start = (self.first, (0,) * len(self.meters))
        self.rounds = {
            state: rounds_from(state) for state in explored([start], lambda s: [e[4] for e in rounds_from(s)])
        }
        self.chain = {state: [(each[0], each[4]) for each in rounds] for state, rounds in self.rounds.items()}
        self.classes = long_run(self.chain, start, number(1))
        self.shares = {state: chance * share for chance, shares in self.classes for state, share in shares.items()}
        found.is_cut, found.is_independent = self.is_cut, len(self.chain) == 1
        found.reached = self.graph.table.reached
        found.totals = {self._paid(each[1]) for rounds in self.rounds.values() for each in rounds}
        if number is float:
            lost = 1e-13 + max(abs(1 - sum(self.law(memory)[0].values())) for memory in self.memories)
            found.slack = max(found.slack, 1e-9 + 10 * lost * (10 + max(map(abs, found.totals), default=inf)) ** 2)
            if found.slack > self.most * 1e-7:
                raise TooLarge
        self._one_round()
        self._largest()
        if self.remembers or self.meters or self.game.memory:
            self._many_rounds()
        found.update({path: plain(value) for path, value in found.items()})
        return found

    def _one_round(self):
        found, number, stake, cap = self.found, self.number, self.stake or 0, self.cap
        law, events, sums = defaultdict(int), defaultdict(int), defaultdict(int)
        for state, share in self.shares.items():
            for event, often in self.law(state[0])[1].items():
                events[event] += share * often
            for chance, total, wagered, marks, _, awards in self.rounds[state]:
                law[total, wagered, marks] += share * chance
                for event, often in (each for award in awards for each in award_events(*award)):
                    events[event] += share * chance * often
        is_taken = any(event[:2] == ("pay", "cap") for memory in self.memories for event in self.law(memory)[1])
        excess = "(cap)" if is_taken else "cap"
        edges = [(stake or 1) * each for each in BANDS]
        for (total, wagered, marks), chance in law.items():
            paid = self._paid(total)
            net, part = paid - wagered - stake, chance * number(paid)
            sums["mean",] += part
            sums["(net)"] += chance * number(net)
            sums["(square)"] += chance * number(net * net)
            sums["(wagered)"] += chance * number(wagered)
            sums["win_rate" if net > 0 else "loss_rate" if net < 0 else "push_rate",] += chance
            sums["disguised_loss_rate",] += chance * (paid > 0 > net)
            sums["distribution", paid] += chance
            sums["bands", bisect_left(edges, paid), "probability"] += chance
            if paid != total:
                events["pay", excess, paid - total] += chance
                sums["(lost)"] += chance * number(total - paid)
            for name in marks:
                sums[("hit_rate",) if name == HIT else ("marks", name, "chance")] += chance
                sums["(with)", name] += part
        for (kind, name, amount), often in events.items():
            if kind == "pay":
                sums["labels", name, "mean"] += often * number(amount)
            if kind != "wager":
                sums[
                    ("mean_draws",) if kind == "draw" else (f"{kind}s".replace("pay", "label"), name, "frequency")
                ] += often
        keys = [("hit_rate",), ("mean_draws",), *(("bands", at, "probability") for at in range(len(edges) + 1))]
        rates = [(f"{each}_rate",) for each in ("win", "push", "loss", "disguised_loss")]
        found |= {key: sums[key] for key in [*sums, *keys, *rates] if key[0][0] != "(" and (stake or key not in rates)}
        unit, staked = number(stake or 1), number(stake) + sums["(wagered)"]
        found["variance",] = (sums["(square)"] - sums["(net)"] ** 2) / unit**2
        for path, value in list(found.items()):
            if path[-1] == "chance":
                found["marks", path[1], "mean_given"] = sums["(with)", path[1]] / value
            elif path[-1] == "mean" and stake:
                found[(*path[:-1], "rtp")] = value / staked
        if stake:
            found["house_edge",], found["mean_staked",] = -sums["(net)"] / unit, staked
        if cap is not None:
            found["cap", "chance"] = sums["distribution", cap]
            found |= {("cap", "rtp_lost"): sums["(lost)"] / staked} if stake else {}
            found.reached |= {"capped"} if sums["(lost)"] else set()

    def _largest(self):
        """A total that is paid only before the long run may count or not."""
        seen = {state: max(each[1] for each in rounds) for state, rounds in self.rounds.items()}
        low, high = max(seen[state] for state in self.shares), max(seen.values())
        if not self.is_finite:
            largest = {memory: self.graph.largest((memory, None)) for memory in self.memories}
            low = max(low, *(inf for memory, _ in self.shares if largest[memory] == inf), low)
            high = max(high, *largest.values())
            chances = defaultdict(int)
            for memory in self.memories if self.is_cut else ():
                for (total, *_), chance in self.law(memory)[0].items():
                    chances[memory, total] += chance
            if min(chances.values(), default=1) < 1e-7:  # New totals were still turning up.
                high = inf
        for state, rounds in self.rounds.items():
            ancient = [meter for meter, age in zip(self.meters, state[1], strict=True) if 0 < meter.oldest == age]
            if any(meter.mark in each[3] for meter in ancient for each in rounds):
                low, high = inf if state in self.shares else low, inf
        self.found["max_win",] = Between(self._paid(low), self._paid(high))

    def _many_rounds(self):
        found, number, stake = self.found, self.number, self.stake or 0
        nets = {
            state: [
                (chance, number(self._paid(total) - wagered - stake), to) for chance, total, wagered, _, to, _ in each
            ]
            for state, each in self.rounds.items()
        }
        moments = [(chance, *self._spread(shares, nets)) for chance, shares in self.classes]
        if all(abs(float(mean - moments[0][1])) <= found.slack for _, mean, _ in moments):
            found["long_run_variance",] = sum(p * spread for p, _, spread in moments) / number(stake or 1) ** 2
        self._states(nets)
        for meter in self.meters:
            if often := found.get(("marks", meter.mark, "frequency")):
                rounds = [(p * e[0], e[1], e[2], e[5]) for state, p in self.shares.items() for e in self.rounds[state]]
                paid = sum(
                    p * number(size - meter.seed) for p, *_, awards in rounds for m, size in awards if m is meter
                )
                found["jackpots", meter.name, "rounds_per_hit"] = 1 / often
                found["jackpots", meter.name, "mean_award"] = number(meter.seed) + paid / often
                found["jackpots", meter.name, "break_even"] = Root(net_until_won(meter, rounds, stake, self.cap))

    def _spread(self, shares, nets):
        """The mean of a class, and a round's variance plus twice its covariance with all later ones."""
        means = {state: sum(chance * net for chance, net, _ in nets[state]) for state in shares}
        mean = sum(share * means[state] for state, share in shares.items())
        ahead = accumulated({state: self.chain[state] for state in list(shares)[1:]}, lambda state: means[state] - mean)
        return mean, sum(
            share * chance * (net - mean) * (net - mean + 2 * ahead.get(to, 0))
            for state, share in shares.items()
            for chance, net, to in nets[state]
        )

    def _states(self, nets):
        """Where a memory goes with several ages of the meters, they are weighed as in the long run."""
        found, number = self.found, self.number
        paid = {state: sum(e[0] * number(self._paid(e[1])) for e in each) for state, each in self.rounds.items()}
        staked = {state: paid[state] - sum(chance * net for chance, net, _ in each) for state, each in nets.items()}
        away = {state: moves for state, moves in self.chain.items() if state[0] != self.first}
        leaving = [state for state, moves in away.items() if any(to not in away for _, to in moves)]
        back = backwards(away)
        unsure = set(reach(back, list(away.keys() - set(reach(back, leaving)))))
        sure = {state: moves for state, moves in away.items() if state not in unsure}
        ahead = [(each, accumulated(sure, each.get)) for each in (paid, staked)]
        for memory in self.memories:
            states, path = [state for state in self.chain if state[0] == memory], ("states", repr(memory))
            found[(*path, "share")] = sum(self.shares.get(state, 0) for state in states)
            weights = {state: self.shares[state] for state in states if state in self.shares}
            if not weights and len(states) > 1:
                continue
            weights = weights or {states[0]: 1}
            mean, cost = (sum(p * each[state] for state, p in weights.items()) for each in (paid, staked))
            found[(*path, "mean")] = mean / sum(weights.values())
            if self.stake:
                found[(*path, "rtp")] = mean / cost
            if self.stake and not any(to in unsure for state in weights for _, to in self.chain[state]):
                mean, cost = (
                    sum(p * (now[s] + sum(q * later.get(to, 0) for q, to in self.chain[s])) for s, p in weights.items())
                    for now, later in ahead
                )
                found[(*path, "rtp_to_reset")] = mean / cost
