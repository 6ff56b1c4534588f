"""What tuning came to: the figures before and after, and the change."""

from collections.abc import Iterator

from parsheet.cli.tables import paragraph
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.report.formatting import TERMINAL
from parsheet.report.targets import figure_text, range_text, version_tables
from parsheet.tune.outcome import Tuned


def tuned_lines(game: str, tuned: Tuned) -> Iterator[Line]:
    yield Styled(f"{game}, play {tuned.play}", "bold")
    for version in tuned.versions:
        yield from rendered(version_tables(version, TERMINAL))
    yield ""
    if tuned.interrupted:
        yield "Interrupted: this is the best so far."
    if tuned.written:
        yield f"Wrote {tuned.written}" + ("" if tuned.met else ", which does not meet the targets and says so")
    elif tuned.met:
        yield "Nothing was written; add -o GAME.yaml."
    else:
        yield "Nothing was written."
        advice = "Widen a range or the tolerance, keep less, let more move (--move, --restack), or try another --seed."
        yield from paragraph(advice, "")


def shortfalls(tuned: Tuned) -> Iterator[str]:
    for version in tuned.versions:
        for each in (each for each in version.figures if not each.met):
            within, nearest = (
                f" of {version.variant}" * bool(version.variant),
                figure_text(each.figure, each.after, TERMINAL),
            )
            yield f"the {each.name}{within} should be {range_text(each, TERMINAL)}; the nearest found is {nearest}"
