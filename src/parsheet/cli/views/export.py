"""What an export wrote."""

from parsheet.cli.tables import heading
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.document import rendered
from parsheet.cli.views.figures import amount, plural
from parsheet.cli.views.findings import finding_lines
from parsheet.exporting.result import Export
from parsheet.report.exports import comparison
from parsheet.report.headlines import Headlines

_FITTED = "  Reweighted to meet its targets: this table is no longer the game that the reels describe."


def export_lines(made: Export, folder: str) -> list[Line]:
    lines: list[Line] = [
        f"Wrote {plural(len(made.files), 'file')} in {folder}. One bet is {amount(made.bet)} in coins."
    ]
    for mode in made.modes:
        size = f"{plural(mode.books, 'book')}, {plural(mode.payouts, 'payout')} up to {amount(mode.largest)} bets"
        heads = Headlines()
        heads.add("gap", "The table's return less the game's", mode.gap, "percent")
        heads.add("moved", "Chance moved to other payouts", mode.moved, "percent")
        lines += heading(f"Mode {mode.name}: cost {amount(mode.cost)}", size)
        lines += [Styled(_FITTED, "yellow")] if mode.fitted else []
        lines += rendered([comparison(mode), heads.brief()])[1:]
    for kind, title in (("target", "The targets"), ("rule", "Stake Engine's rules for approval")):
        found = [line for each in made.findings or () if each.kind == kind for line in finding_lines(each)]
        lines += [*heading(title, ""), *found] if found else []
    return lines
