"""Refuses a round that need not end, and says where and why."""

from parsheet.errors import GameError
from parsheet.exact.algebra.components import components
from parsheet.exact.algebra.linear_systems import Diverges
from parsheet.exact.algebra.polynomial_systems import Equations, callees, given_callees
from parsheet.exact.algebra.scalars import ONE, Scalar, as_number, middle
from parsheet.exact.statespace.graph import Graph, holding
from parsheet.results import to_float
from parsheet.rules.dataflow import closure
from parsheet.runtime.budget import Budget


def check_ways_out(graph: Graph) -> None:
    """Every node must have some way to an exit."""
    before = {at: [rule[0] for rule in rules if rule[0]] for at, rules in enumerate(graph.rules)}
    for at, ways in graph.options.items():
        for _, to in ways:
            before[to].append(at)
    trapped = graph.nodes.keys() - closure((at for entry in graph.entries for at in entry.exits), before.__getitem__)
    if not trapped:
        return
    onward: dict[int, list[int]] = {at: [] for at in sorted(trapped)}
    for at in trapped:
        for source in trapped.intersection(before[at]):
            onward[source].append(at)
    for entry in graph.entries:
        for caller in trapped.intersection(entry.callers) if not entry.exits else ():
            onward[caller].append(entry.start)
    raise never_ends(graph, next(components(onward, onward.__getitem__)), "never ends")


def never_ends(graph: Graph, cycle: list[int], verb: str) -> GameError:
    """The error for some nodes that play goes round for ever."""
    first = min(cycle)
    positions = [position for at in cycle if (position := graph.nodes[at].position)]
    function, pc, _ = positions[0].frames[0]
    if len({graph.nodes[at].entry for at in cycle}) > 1 or any(each.op.detail == function.name for each in positions):
        subject, line = "this recursion", next(each.op.line for each in positions if each.op.name == "call")
    else:
        loop = function.loop_around(*(each.frames[0].pc for each in positions))
        subject, line = "this loop", loop.line if loop else function.code[pc].line
    if 0 < len(drawn := graph.way_to(first)) <= 6:
        verb += f" once {', then '.join(drawn)}"
    elif position := graph.nodes[first].position:
        function, pc, values = position.frames[0]
        held = holding((function.registers[each] for each in function.live[pc]), values)
        verb += f" when {held}" if held else ""
    return GameError(f"{subject} {verb}", graph.program.where(line))


def runaway(graph: Graph, equations: Equations, known: list[Scalar], work: Budget) -> GameError:
    """The error for a recursion that makes one or more new calls for each call."""
    entries = {graph.nodes[at].entry for at in equations}
    calls = [
        (graph.nodes[at], entry, at) for entry in entries for at in entry.callers if graph.nodes[at].entry in entries
    ]
    position = min((node.position for node, _, _ in calls if node.position), key=lambda each: each.op.line)
    one, many = ("spin", "spins") if position.op.detail.startswith("(") else ("call", "calls")
    rate = f"one or more new {many}"
    if all(len(entry.exits) == 1 for entry in entries):
        try:
            visits = given_callees(equations, dict.fromkeys(callees(equations), ONE), work)
            growth = _growth([(node.entry, entry, visits.get(at, known[at])) for node, entry, at in calls])
            rate = f"{growth:.6g} new {many}"
        except Diverges:
            pass
    cause = f"this feature need not end: each {one} brings {rate} on average, and that must be below 1"
    return GameError(cause, graph.program.where(position.op.line))


def _growth(calls: list[tuple[object, object, Scalar]]) -> float:
    """The largest eigenvalue of the expected calls, by the power method on the matrix plus the identity."""
    sizes = {caller: 1.0 for caller, _, _ in calls}
    rate = 1.0
    for _ in range(500):
        more = dict(sizes)
        for caller, callee, often in calls:
            more[caller] += to_float(as_number(middle(often))) * sizes.get(callee, 0)
        rate = max(more.values())
        sizes = {each: size / rate for each, size in more.items()}
    return rate - 1
