"""Builds the graph, breadth first."""

from collections import Counter, deque
from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from parsheet.errors import ClusterError, GameError, OutOfReach
from parsheet.exact.algebra.scalars import ONE
from parsheet.exact.passes.pipeline import Rewritten
from parsheet.exact.signals import Signal
from parsheet.exact.statespace.abstract_values import Unlisted, frozen
from parsheet.exact.statespace.abstraction import Abstraction
from parsheet.exact.statespace.deck_moves import DeckMoves, Decks
from parsheet.exact.statespace.graph import UNIT, Entry, Exit, Graph, Node, Rule, holding, told
from parsheet.exact.statespace.moves import Moves
from parsheet.exact.statespace.positions import Position, Runner, Site, free_serials
from parsheet.exact.statespace.pumping import Accumulators, pumped
from parsheet.exact.statespace.transitions import NOTHING
from parsheet.machine.draws import options
from parsheet.model.values import Value
from parsheet.rules.effects import Footprint
from parsheet.rules.flatten import stack_depth
from parsheet.rules.ir import Function
from parsheet.rules.operations import FAULTS, explain
from parsheet.runtime.budget import Budget

Policy: TypeAlias = Callable[[Position, Decks], int]
"""Gives the index of the option to take."""
Memory: TypeAlias = tuple[Value, ...]
_RULE = 8e-6
_DEEPEST_CHOICE = 150
_NODE_BYTES = 500
_FIRST_CHECK, _COMPOUNDING_NODES = 2_000, 30_000
_CUT = Exit(None, (), (), True)
_UNSTARTED = object()


class MoveTable:
    """Everything about a program that stays true from one graph of it to the next."""

    def __init__(self, rewritten: Rewritten, work: Budget, abstraction: Abstraction) -> None:
        self.rewritten, self.program = rewritten, rewritten.program
        self.work, self.abstraction = work, abstraction
        self.footprint = Footprint(self.program)
        self.runner = Runner(self.program, self.footprint, work)
        self.moves = Moves(self.runner, self.footprint, abstraction)
        self.deck_moves = DeckMoves(self.moves)

    @cached_property
    def accumulators(self) -> Accumulators:
        return Accumulators(self.program)


class Explorer:
    def __init__(self, table: MoveTable, policy: Policy | None = None, *, repeats: bool = False) -> None:
        """With `repeats`, a further root starts from each memory that a root leaves."""
        self.table, self.policy, self.repeats = table, policy, repeats
        self.runner, self.footprint = table.runner, table.footprint
        self.graph = Graph(table.program)
        self.pending: deque[tuple[int, int]] = deque()
        """Nodes to go on from: afresh, or for a call, from one exit of its callee."""
        self._starts: list[tuple[Function, Memory]] = []
        self._entries: dict[Hashable, Entry] = {}
        self._roots: set[Entry] = set()
        self._rules = self._booked = 0
        self._next_check, self._is_stuck = _FIRST_CHECK, False
        self._bulk = 0
        """What long numbers and tuples take up, in nodes."""
        self.cycle: list[int] = []
        """The nodes that show the graph to have no end, once `run` has found them."""

    def root(self, function: Function, memory: Memory) -> Entry:
        decks = self.table.deck_moves.merged(self.runner.machine.full_decks)
        return self._entry(function, [], memory, decks, frozenset(), False, True)

    def run(self, most_nodes: int) -> bool:
        """Go on until the graph is whole, which gives True, or has this many nodes, or is seen to have no end."""
        while not self._run(limit := min(most_nodes, self._next_check)):
            self.cycle = pumped(self.graph, self.table.accumulators)
            # Pays that compound are followed further, to see whether they have a mean.
            is_endless = self.cycle and (limit >= _COMPOUNDING_NODES or not self.table.accumulators.may_compound)
            if is_endless or limit == most_nodes or self.is_spent:
                return False
            self._next_check *= 4
        return True

    @property
    def is_spent(self) -> bool:
        """Whether too little work or memory is left to go on."""
        work = self.table.work
        return self._is_stuck or self.runner.is_full or not work.allows(work.portion("last step"))

    def _run(self, most_nodes: int) -> bool:
        graph, work = self.graph, self.table.work
        while self._starts or self.pending:
            if len(graph.rules) + self._bulk >= most_nodes or self._rules + len(self.pending) >= 12 * most_nodes:
                return False
            if self._starts:
                self._next_root()
                continue
            at, exit_node = self.pending.popleft()
            try:
                self._return(at, exit_node) if exit_node else self._expand(at)
            except (Signal, ClusterError):
                raise
            except OutOfReach as error:
                if exit_node or self.is_spent:
                    self._is_stuck = True
                    return False
                position = graph.nodes[at].position
                assert position
                if error.where in (None, work.where):
                    error.where = graph.program.where(position.op.line)
                self.cut(at, self.table.abstraction.cuts.setdefault(position.site, error))
            except (GameError, *FAULTS) as fault:
                raise self._explained(fault, at, exit_node) from None
            if self._rules > self._booked + 2000:
                work.book((self._rules - self._booked) * _RULE)
                self._booked = self._rules
                work.progress("finding states", at, None)
        return True

    def _next_root(self) -> None:
        function, memory = self._starts.pop()
        try:
            self.root(function, memory)
        except GameError as error:
            if type(error) is not GameError:
                raise
            held = holding(self.graph.program.memory_names, memory)
            raise GameError(error.cause + f", when {held}" * bool(held), error.where) from None

    def close(self, why: OutOfReach) -> None:
        """Cut the graph wherever it is unfinished. Its chances are then right only up to those places."""
        self.repeats = False
        while self.pending:
            at, _ = self.pending.pop()
            if at not in self.graph.cuts:
                self.cut(at, why)

    def cut(self, at: int, why: OutOfReach) -> None:
        self.graph.cuts[at] = why
        self._exit(self.graph.nodes[at].entry, _CUT, (at, UNIT, ONE, NOTHING), None)

    def crowded(self) -> Site:
        """The place in the rules where the states have no end, or else that has the most ways on."""
        nodes = self.graph.nodes
        if self.cycle and (position := nodes[self.cycle[0]].position):
            return position.site
        sources = (nodes[rule[0]].position for rules in self.graph.rules for rule in rules if rule[0])
        sites = Counter(each.site for each in sources if each and not each.cut)
        sites = sites or Counter(position.site for _, position in self.graph.positions())
        return max(sites, key=lambda site: (site not in self.table.abstraction.cuts, sites[site]))

    def _explained(self, fault: Exception, at: int, exit_node: int) -> GameError:
        position = self.graph.nodes[at].position
        assert position
        error = fault if isinstance(fault, GameError) else GameError(explain(position.op.name, position.args, fault))
        drawn = self.graph.way_to(at) + (self.graph.way_within(exit_node) if exit_node else [])
        if error.where and self.runner.outcome is not _UNSTARTED:
            drawn += told(position, self.runner.outcome)
        if len(drawn) > 12:
            drawn[4:-7] = [f"{len(drawn) - 11:,} more"]
        cause = error.cause + (f", when {', then '.join(drawn)}" if drawn else "")
        return GameError(cause, error.where or self.graph.program.where(position.op.line))

    def _expand(self, at: int) -> None:
        entry, position, decks, _, _ = self.graph.nodes[at]
        assert position
        self.runner.outcome = _UNSTARTED
        if why := position.cut or self.table.abstraction.cuts.get(position.site):
            self.cut(at, why)
        elif position.op.name == "call" and not position.fork:
            self._call(at, entry, position, decks)
        elif position.op.name == "choose":
            self._choose(at, entry, position, decks)
        elif decks and not position.fork and (deck := self.table.deck_moves.deck_of(position)) is not None:
            function, pc, _ = position.frames[0]
            left, again = decks[deck], deck in entry.kept or deck in self.footprint.decks_from(function, pc + 1)
            assert left is not None
            for (scale, step, to, outcome), after in self.table.deck_moves.deals(position, deck, left, again):
                self._link(entry, to, (*decks[:deck], after, *decks[deck + 1 :]), (at, UNIT, scale, step), outcome)
        else:
            for scale, step, to, outcome in self.table.moves.moves(position):
                self._link(entry, to, decks, (at, UNIT, scale, step), outcome)

    def _choose(self, at: int, entry: Entry, position: Position, decks: Decks) -> None:
        offered = options(position.args[0])
        for each in (each for each in position.frames[0].values if isinstance(each, Unlisted)):
            raise each.escaped()  # The player sees all of it.
        if stack_depth(*position.frames[0]) > _DEEPEST_CHOICE:
            raise OutOfReach(
                f"this choice is made inside more than {_DEEPEST_CHOICE} calls, and may depend on each of them; "
                "write the recursion as a loop, or make the call the last thing that its function does"
            )
        if self.policy is None:
            self.graph.options[at] = []
        for index in [self.policy(position, decks)] if self.policy else range(len(offered)):
            if index not in position.hops:
                position.hops[index] = self.runner.after(position, offered[index])
            reward, to = position.hops[index]
            rule = (at, UNIT, ONE, self.runner.step(reward))
            reached = self._link(entry, to, decks, rule, offered[index])
            if self.policy is None:
                self.graph.options[at].append((self.graph.rules[reached].pop()[3], reached))

    def _entry(
        self,
        function: Function,
        args: list[Value],
        memory: Memory,
        decks: Decks,
        kept: frozenset[int],
        is_wanted: bool,
        is_root: bool = False,
    ) -> Entry:
        cells, dealt = self.footprint.cells(function), self.footprint.decks_from(function, 0)
        memory = tuple([each if at in cells else None for at, each in enumerate(memory)])
        decks = tuple([each if at in dealt else None for at, each in enumerate(decks)])
        key = (function, frozen(args), frozen(memory), decks, kept & dealt, is_wanted, is_root)
        if key not in self._entries:
            reward, to = self.runner.start(function, args, memory)
            entry = self._entries[key] = Entry(function, memory, kept & dealt, is_wanted)
            self.graph.entries.append(entry)
            if is_root:
                self._roots.add(entry)
                self.graph.roots.append(entry)
            entry.start = self._link(entry, to, decks, (UNIT, UNIT, ONE, self.runner.step(reward)), None)
        return self._entries[key]

    def _call(self, at: int, entry: Entry, position: Position, decks: Decks) -> None:
        (function, pc, _), op = position.frames[0], position.op
        kept = entry.kept | self.footprint.decks_from(function, pc + 1)
        callee = self.graph.program.functions[op.detail]
        called = self._entry(callee, position.args, position.memory, decks, kept, op.target in function.live[pc + 1])
        self.pending += [(at, exit_node) for exit_node in called.exits]
        called.callers.append(at)

    def _return(self, at: int, exit_node: int) -> None:
        entry, position, decks, _, _ = self.graph.nodes[at]
        called = self.graph.nodes[exit_node].entry
        value, memory, left, is_cut = called.exits[exit_node]
        assert position
        if is_cut:
            self._exit(entry, _CUT, (at, exit_node, ONE, NOTHING), exit_node)
            return
        if (key := frozen((value, memory))) not in position.hops:
            if isinstance(value, Unlisted):
                fresh = free_serials(position, len(value.serials))
                value = value.renumbered(dict(zip(sorted(value.serials), fresh, strict=True)))
            cells = self.footprint.cells(called.function)
            memory = tuple([memory[cell] if cell in cells else each for cell, each in enumerate(position.memory)])
            position.hops[key] = self.runner.after(position, value, memory)
        reward, to = position.hops[key]
        if decks:
            dealt = self.footprint.decks_from(called.function, 0)
            decks = tuple([left[deck] if deck in dealt else each for deck, each in enumerate(decks)])
        self._link(entry, to, decks, (at, exit_node, ONE, self.runner.step(reward)), exit_node)

    def _link(self, entry: Entry, to: Position, decks: Decks, rule: Rule, outcome: Value) -> int:
        if decks:
            live = entry.kept | self.footprint.decks_from(to.frames[0].function, to.frames[0].pc)
            decks = tuple([each if deck in live else None for deck, each in enumerate(decks)])
        if to.op.name == "return" and not to.cut:
            return self._exit(entry, Exit(to.args[0] if entry.is_wanted else None, to.memory, decks), rule, outcome)
        key = (to, decks) if decks else to
        if (at := entry.nodes.get(key)) is None:
            at = entry.nodes[key] = self._node(Node(entry, to, decks, rule[0], outcome))
            self.pending.append((at, UNIT))
            self._bulk += (_bytes(to.frames[0].values) + _bytes(to.memory)) // _NODE_BYTES
        self.graph.rules[at].append(rule)
        self._rules += 1
        return at

    def _exit(self, entry: Entry, made: Exit, rule: Rule, outcome: Value) -> int:
        key = (frozen(made[:2]), *made[2:])
        if (at := entry.nodes.get(key)) is None:
            at = entry.nodes[key] = self._node(Node(entry, None, made.decks, rule[0], outcome))
            entry.exits[at] = made
            self._bulk += _bytes(made[:2]) // _NODE_BYTES
            self.pending += [(caller, at) for caller in entry.callers]
            if self.repeats and entry in self._roots and not made.is_cut:
                self._starts.append((entry.function, made.memory))
        self.graph.rules[at].append(rule)
        self._rules += 1
        return at

    def _node(self, node: Node) -> int:
        at = len(self.graph.rules)
        self.graph.rules.append([])
        self.graph.nodes[at] = node
        return at


def _bytes(values: tuple[Value, ...]) -> int:
    """Of the numbers, and of the places in the tuples. A tuple inside a tuple is taken to be shared."""
    size = 0
    for each in values:
        if type(each) is int or type(each) is Fraction:
            size += (each.numerator.bit_length() + each.denominator.bit_length()) >> 3
        elif type(each) is tuple:
            size += 8 * len(each)
    return size
