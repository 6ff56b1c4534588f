"""Tunes a draft. Nothing is saved: the page is given the new text, to take or leave."""

from collections.abc import Iterator

from parsheet.report.document import Table
from parsheet.report.formatting import counted
from parsheet.results import Figure
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.report_messages import part_message


def _words(typed: str) -> list[str]:
    return [each.strip() for each in typed.split(",") if each.strip()]


def tune(draft: Draft, progress: Progress) -> Iterator[Message]:
    from parsheet.tune.targets import Target

    def shown(target: Target, figure: Figure) -> str:
        return "?" if figure.value is None else target.shown(figure.value)

    asked = {key: str(typed).strip() for key, typed in draft.request["targets"].items()}
    tuned = draft.game.tune(
        _words(asked["rtp"]),
        tolerance=asked["tolerance"],
        hit_rate=asked["hitRate"] or None,
        sd=asked["sd"] or None,
        move=_words(asked["move"]),
        keep=_words(asked["keep"]),
        as_variant=asked["variant"] or None,
        play=draft.subject.name,
        progress=progress,
    )
    tables = []
    for version in tuned.versions:
        rows = []
        for each in version.figures:
            target = Target(each.figure, each.low, each.high, each.of or "")
            verdict = "" if not target.wanted else "met" if each.met else "NOT MET"
            figures = [shown(target, each.before), shown(target, each.after), each.after.grade]
            rows.append([target.name[0].upper() + target.name[1:], *figures, target.wanted, verdict])
        title = ("Tuned" if version.met else "The nearest found") + f": variant {version.variant}" * bool(
            version.variant
        )
        tables.append(Table(title, ("Figure", "Before", "After", "Grade", "Target", ""), rows))
        tables.append(
            Table(
                counted(len(rows := list(map(list, version.changes))), "change"), ("Where", "What", "From", "To"), rows
            )
        )
    yield {
        "met": tuned.met,
        "text": tuned.text if tuned.met else None,
        "variant": tuned.versions[0].variant,
        "parts": list(map(part_message, tables)),
        "warnings": draft.cautions(tuned.warnings),
    }
