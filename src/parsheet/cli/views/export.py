"""What an export wrote."""

from parsheet.cli.tables import heading
from parsheet.cli.terminal import Line
from parsheet.cli.views.document import rendered
from parsheet.cli.views.figures import amount, plural
from parsheet.exporting.result import Export
from parsheet.report.headlines import Headlines


def export_lines(made: Export, folder: str) -> list[Line]:
    lines: list[Line] = [
        f"Wrote {plural(len(made.files), 'file')} in {folder}. One bet is {amount(made.bet)} in coins."
    ]
    for mode in made.modes:
        size = f"{plural(mode.books, 'book')}, {plural(mode.payouts, 'payout')} up to {amount(mode.largest)} bets"
        heads = Headlines()
        heads.add("game", "The game's return", mode.rtp, "percent")
        heads.add("table", "The table's return", mode.table_rtp, "percent")
        heads.add("gap", "Gap", mode.gap, "percent")
        heads.add("moved", "Chance moved to other payouts", mode.moved, "percent")
        lines += [*heading(f"Mode {mode.name}: cost {amount(mode.cost)}", size), *rendered([heads.brief()])[1:]]
    return lines
