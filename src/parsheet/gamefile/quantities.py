"""Numbers in a game file, which may be written as percentages or as expressions over params."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from parsheet.errors import GameError, Where
from parsheet.gamefile.nodes import Node, read_share
from parsheet.machine.interpreter import Machine
from parsheet.model.values import Number, Value, brief
from parsheet.rules.program import expression_program
from parsheet.runtime.notices import Located

_WITH_COMMAS = re.compile(r"[-+]?[\d.]*(,[\d.]+)+ ?%?")


@dataclass(frozen=True)
class Quantities:
    """Reads numbers in the light of a game's params and tables, and keeps the warnings that reading gives."""

    names: Mapping[str, Value]
    warnings: list[str] = field(default_factory=list)

    def warn(self, where: Where, cause: str) -> None:
        self.warnings.append(Located(cause, where))

    def number(self, node: Node, what: str, least: Number = 0, *, above: bool = False) -> Number:
        """A number that is at least, or `above`, `least`."""
        if not isinstance(node.content, str) or node.is_null:
            raise node.error(f"{what} must be a number, not {node.described}")
        written = node.content.strip()
        found: Value = read_share(written)
        if found is None:
            found = None if _WITH_COMMAS.fullmatch(written) else self._evaluate(node, what)
        if isinstance(found, bool) or not isinstance(found, int | Fraction):
            hint = (
                "; write numbers with a decimal point and no thousands commas"
                if _WITH_COMMAS.fullmatch(written)
                else ""
            )
            hint = hint or f", which is {brief(found)}"
            raise node.error(f"{what} must be a number, not {node.described}{hint}")
        if found < least or (above and found == least):
            bound = f"be more than {least}" if above else f"be {least} or more" if least else "not be negative"
            raise node.error(f"{what} must {bound}, and it is {brief(found)}")
        return found

    def whole(self, node: Node, what: str, least: int = 0, most: int | None = None) -> int:
        found = self.number(node, what, least)
        if not isinstance(found, int):
            raise node.error(f"{what} must be a whole number, not {brief(found)}")
        if most is not None and found > most:
            raise node.error(f"{what} is {brief(found)}, past the limit of {most:,}")
        return found

    def _evaluate(self, node: Node, what: str) -> Value:
        try:
            program = expression_program(node.text(what), node.where, self.names)
            machine = Machine(program)
            frame = machine.advance([machine.frame(program.functions[program.entry])])
        except GameError as error:
            raise node.error(f"{what} must be a number or an expression over params: {error.cause}") from None
        if frame.op.name != "return":
            raise node.error(f"{what} cannot be drawn by chance")
        return frame.args[0]
