"""The data-flow solver, against going round until nothing changes."""

from operator import or_

from hypothesis import given, strategies

from parsheet.rules.dataflow import Facts, closure

NODES = strategies.integers(0, 7)


@given(strategies.lists(strategies.tuples(NODES, NODES)))
def test_what_reaches_each_node_of_a_graph(edges):
    wanted = {at: 1 << at for at in range(8)}
    for _ in range(8):
        for source, to in edges:
            wanted[to] |= wanted[source]
    facts = Facts(0, or_)
    for at in range(8):
        facts.add(at, 1 << at)
    facts.solve(edges, lambda edge: facts.add(edge[1], facts[edge[0]]))
    assert facts.known == wanted
    from_first = closure([0], lambda at: [to for source, to in edges if source == at])
    assert from_first == {at for at in wanted if wanted[at] & 1}
