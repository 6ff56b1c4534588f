"""The best choices, by policy iteration in rationals. Each option's worth is kept, for the table of the strategy."""

from collections import namedtuple

from oracle.chains import TooLarge, accumulated, plain, rational
from oracle.graph import Node

Decision = namedtuple("Decision", "line knowing options best values is_likely")


def optimise(graph, gain, ending, tie=0, sign=lambda node: 1):
    """Sets each choice to its first best option. Gives the worth of each node, and of each option of each choice.

    `gain(book)` is what a step earns. `ending(node, end)` is what the end of a round earns, and the (weight, node)s
    that follow it; `end` is None where the round was not followed further. `sign` is -1 for a player who minimises.
    """
    nodes = [*graph.starts.values(), *graph.nodes.values()]

    def step(node, chance, book, to):
        earned, following = (0, [(1, to)]) if type(to) is Node else ending(node, to)
        return chance * rational(earned + gain(book)), [(chance * weight, each) for weight, each in following]

    options = {}
    for node in nodes:
        steps = [step(node, *edge) for edge in node.edges] if node.edges else [ending(node, None)]
        merged = (sum(earned for earned, _ in steps), [move for _, moves in steps for move in moves])
        options[node] = [merged] if node.best is None else steps
    choices = [node for node in nodes if node.best is not None]
    for _ in range(20):
        taken = {node: each[node.best or 0] for node, each in options.items()}
        graph.spend(len(nodes) / 3)
        try:
            ahead = accumulated({node: moves for node, (_, moves) in taken.items()}, lambda node, t=taken: t[node][0])
        except ZeroDivisionError:
            raise TooLarge from None
        worths = {
            node: [earned + sum(p * ahead[to] for p, to in moves) for earned, moves in options[node]]
            for node in choices
        }
        before = [node.best for node in choices]
        for node in choices:
            signed = [sign(node) * worth for worth in worths[node]]
            node.best = next(at for at, worth in enumerate(signed) if worth >= max(signed) - tie)
        if before == [node.best for node in choices]:
            return ahead, worths
    raise TooLarge


def decisions(graph, worths, shown):
    """`shown(node, worth)` is an option's value as a result has it."""
    return [
        Decision(
            node.fork.line + graph.table.game.first_line - 1,
            node.fork.knowing,
            node.fork.outcomes,
            node.fork.outcomes[node.best],
            [plain(shown(node, worth)) for worth in each],
            node.mass > 1e-4,
        )
        for node, each in worths.items()
    ]
