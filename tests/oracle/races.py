"""The figures of a race. A state is the mover, the scores and the memory; or the winner, once it is over."""

from collections import defaultdict

from oracle import best_play
from oracle.chains import TooLarge, accumulated, backwards, explored, plain, rational, reach
from oracle.graph import NEGLIGIBLE, Graph
from oracle.paths import Faulty, Table
from oracle.truth import Truth

MOST_STATES = 120


def race_figures(game, name, most=4000, strategy=None):
    """Choices are for one or two players, for whom best play has one meaning."""
    race, found = game.races[name], Truth()
    players, target = race.get("players", 2), game.number(race["target"])
    graph, states_of = Graph(Table(game, strategy=strategy), race["turn"], most, keeps_total=True), {}
    chooses = "choose(" in game.rules or "keep(" in game.rules
    sees_mover = chooses or "race.mover" in game.rules

    def root(state):
        mover, scores, memory = state
        theirs = max(scores[:mover] + scores[mover + 1 :], default=0)
        found = (memory, (scores[mover], theirs, target, mover if sees_mover else None))
        states_of[found] = state
        return graph.start(found).root

    def after(state, memory, total):
        mover, scores, _ = state
        scores = tuple(score + total * (player == mover) for player, score in enumerate(scores))
        return mover if scores[mover] >= target else ((mover + 1) % players, scores, memory)

    def following(state):
        return [to for end in graph.ends[root(state)] if type(to := after(state, *end[:2])) is tuple]

    start = (0, (0,) * players, tuple(game.memory.values()))
    states = explored([start], following, MOST_STATES)
    explodes = any(min(each.weights.values()) < 1e-9 for each in game.chances.values())
    is_cut = explodes or any(node.edges is None for node in graph.nodes.values())
    if chooses and not strategy:

        def ending(node, end):
            to = after(states_of[node.root], *end[:2]) if end else 1
            return (0, [(1, graph.starts[root(to)])]) if type(to) is tuple else (int(to == 0), [])

        def is_first(node):
            return states_of[node.root][0] == 0

        tie = rational(is_cut) / 10**9
        _, worths = best_play.optimise(graph, lambda _: 0, ending, tie, lambda node: 1 if is_first(node) else -1)
        found.decisions = best_play.decisions(graph, worths, lambda node, worth: worth if is_first(node) else 1 - worth)
    number = rational if not explodes and graph.is_finite() else float
    laws = {each: graph.law(each, number)[0] for each in graph.starts}
    chain = {s: [(p, after(s, memory, total)) for (total, _, _, memory), p in laws[root(s)].items()] for s in states}
    graph.spend(len(chain) * (1 + players))
    last = [state for state, moves in chain.items() if any(to not in chain for _, to in moves)]
    if len(reach(backwards(chain), last)) < len(chain):
        raise TooLarge if chooses else Faulty((), "the race need not end")
    for player in range(players):
        wins = {state: sum(p for p, to in moves if to == player) for state, moves in chain.items()}
        found["wins", player] = accumulated(chain, wins.get)[start]
    found["turns",] = accumulated(chain, lambda _: number(1))[start]
    spread, length = {start: 1.0}, 0
    moves = {state: [(float(chance), to) for chance, to in each] for state, each in chain.items()}
    while sum(spread.values()) > NEGLIGIBLE:
        before, spread, length = spread, defaultdict(float), length + 1
        graph.spend(len(before) / 20)
        for state, share in before.items():
            for chance, to in moves[state]:
                spread[to] += share * chance
        found["length", length] = sum(spread.pop(player, 0.0) for player in range(players))
    found.update({path: plain(value) for path, value in found.items()})
    found.slack, found.is_cut, found.reached = 1e-7 * (number is float), is_cut, graph.table.reached
    return found
