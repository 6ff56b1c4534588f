"""What becomes of a bankroll."""

from parsheet.bankroll.result import Bankroll
from parsheet.cli.tables import heading, paragraph
from parsheet.cli.terminal import Line
from parsheet.cli.views.document import rendered, titled
from parsheet.cli.views.figures import amount
from parsheet.report.formatting import counted, settings
from parsheet.report.summary import bankroll_headlines, quantiles


def bankroll_lines(found: Bankroll) -> list[Line]:
    ends = ["less than a stake is left"]
    ends += [f"the bankroll reaches {amount(found.goal)}"] if found.goal is not None else []
    ends += [f"{counted(found.rounds, 'round')} have been played"] if found.rounds else []
    median = found.median_rounds.value
    about = "" if median is None else f"In {counted(int(median), 'round')}, the median session, whatever the bankroll."
    heads = bankroll_headlines(found)
    tables = [
        heads.brief(dict.fromkeys(heads.rows, "") | {"ruin": "Ruin"}),
        quantiles("What is left", found.left),
        quantiles("The longest losing streak", found.losing_streak, about),
    ]
    played = f"Simulated: {counted(found.sittings, 'session')}, seed {found.seed}." if found.sittings else ""
    return [
        titled(found.game, settings(found.variant, {})),
        *heading(f"Play {found.play}: stake {amount(found.stake)}, from a bankroll of {amount(found.start)}"),
        *paragraph(f"A session ends when {', or '.join(ends)}."),
        *rendered(tables),
        *(["", *paragraph(played)] if played else []),
    ]
