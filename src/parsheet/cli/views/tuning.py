"""What tuning came to: the figures before and after, and the change."""

from collections.abc import Iterator

from parsheet.cli.tables import paragraph
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.report.formatting import TERMINAL
from parsheet.report.targets import figure_text, range_text, version_tables
from parsheet.tune.outcome import Tuned


def tuned_lines(game: str, tuned: Tuned) -> Iterator[Line]:
    plays = dict.fromkeys(each.play for each in tuned.versions[0].figures)
    yield Styled(f"{game}, play{'s' * (len(plays) > 1)} {', '.join(plays)}", "bold")
    if tuned.conflicts:
        yield from ("", "No game can meet these targets together, so nothing was searched or written.")
        return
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
    yield from tuned.conflicts
    for version in () if tuned.conflicts else tuned.versions:
        several = len({each.play for each in version.figures}) > 1
        for each in (each for each in version.figures if not each.met):
            whose = f" of {each.play!r}" * several + f" of {version.variant}" * bool(version.variant)
            wanted, nearest = range_text(each.target, TERMINAL), figure_text(each.target, each.after, TERMINAL)
            held = [other.target.name for other in version.figures if other.met and other.target.is_ranged]
            within = f", with these met: {', '.join(dict.fromkeys(held))}" if held else ""
            yield f"the {each.target.name}{whose} should be {wanted}; the nearest found is {nearest}{within}"
