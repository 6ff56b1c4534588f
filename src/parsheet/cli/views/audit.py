"""What an audit found."""

from math import ceil, floor

from parsheet.auditing.result import Audit, Trial
from parsheet.cli.tables import heading, paragraph, table
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import titled
from parsheet.cli.views.figures import amount, cell, plural, rounded
from parsheet.report.formatting import settings


def _verdict(trial: Trial) -> str:
    if trial.passed:
        return Styled("ok", "green")
    return Styled("TOO LOW" if trial.observed < trial.low else "TOO HIGH", "bold red")


def audit_lines(audit: Audit) -> list[Line]:
    total, confidence = audit.total, f"{audit.confidence:g}%"
    low, high = (rounded(round(each, 10), True) for each in (total.low, total.high))
    rows = [
        ["Observed return", rounded(total.observed, True), _verdict(total)],
        ["The game's return", cell(audit.rtp, True), audit.rtp.grade],
        ["Tolerance", f"{low} to {high}", f"from the {total.method}"],
    ]
    counted = f"{plural(audit.rounds, 'round')}, {amount(audit.staked)} staked, {amount(audit.paid)} paid"
    lines: list[Line] = [
        titled(audit.game, settings(audit.variant, {})),
        *heading(f"Play {audit.play}: {counted}"),
        *table(rows, align="<<<"),
    ]
    if audit.bands:
        bands = [
            [each.name, amount(each.observed), f"{ceil(each.low):,} to {floor(each.high):,}", _verdict(each)]
            for each in audit.bands
        ]
        lines += [*heading("Rounds by size of win"), *table(bands, ("A round", "Seen", "Tolerance", ""), "<>><")]
    if audit.impossible:
        lines += [*heading("Rounds that the game cannot give"), *(f"  {each}" for each in audit.impossible)]
    if audit.consistent:
        verdict = (Styled("Consistent", "bold green"), f" with the game, at {confidence} confidence.")
        note = "That does not prove that the machine plays it: any game whose return is within the tolerance may pass."
    else:
        verdict = (Styled("Not consistent", "bold red"), f" with the game, at {confidence} confidence.")
        note = (
            f"A machine that does play it falls outside the tolerance in up to {100 - audit.confidence:.6g}% of audits."
        )
    return [*lines, "", verdict, *paragraph(note, "")]
