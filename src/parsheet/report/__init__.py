"""The PAR sheet. `contents` makes a `Document` of a game; `page` and `workbook` write it out."""

from typing import Literal, NamedTuple

from parsheet.errors import GameError, suggestion
from parsheet.model.game import Model
from parsheet.runtime.options import Options

__all__ = ["Report", "report"]


class Report(NamedTuple):
    content: bytes
    warnings: tuple[str, ...]
    agrees: bool
    """False if the simulation contradicts the analysis."""


def report(
    model: Model,
    form: Literal["html", "xlsx"],
    options: Options,
    *,
    play: str | None = None,
    rounds: int | None = None,
    confidence: int = 90,
) -> Report:
    """A game's PAR sheet, as the bytes of a file. Its variants are read again from the model's file.

    Each play and race is simulated for `rounds`: by default as many as `check` plays,
    and with 0 not at all. `confidence`, in percent, sets the volatility index's z and the range of the return.
    """
    from parsheet.report.contents import compose
    from parsheet.report.many_rounds import Z

    subjects = [*model.plays, *model.races]
    if form not in ("html", "xlsx"):
        raise GameError(f"a report is html or xlsx, not {form!r}")
    if confidence not in Z:
        raise GameError(f"the confidence can be {', '.join(map(str, Z))}, not {confidence!r}")
    if play is not None and play not in subjects:
        raise GameError(f"no play or race named {play!r}{suggestion(play, subjects)}", model.where)
    if rounds is not None and (rounds < 0 or rounds != int(rounds)):
        raise GameError(f"the number of rounds must be a whole number of 0 or more, not {rounds}")
    document = compose(model, options, play, rounds and int(rounds), confidence)
    options.progress("writing the report", 0, None)
    if form == "html":
        from parsheet.report.page import page as write
    else:
        from parsheet.report.workbook import workbook as write
    return Report(write(document), tuple(document.warnings), document.agrees)
