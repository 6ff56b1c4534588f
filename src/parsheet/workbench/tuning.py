"""Tunes a draft. Nothing is saved: the page is given the new text, to take or leave."""

from collections import defaultdict
from collections.abc import Iterator

from parsheet.report.targets import version_tables
from parsheet.runtime.progress import Progress
from parsheet.workbench.draft import Draft, Message
from parsheet.workbench.report_messages import part_message


def _words(typed: str) -> list[str]:
    return [each.strip() for each in typed.split(",") if each.strip()]


def tune(draft: Draft, progress: Progress) -> Iterator[Message]:
    asked = defaultdict(str, {key: str(typed).strip() for key, typed in draft.request["targets"].items()})
    tuned = draft.game.tune(
        _words(asked["rtp"]),
        tolerance=asked["tolerance"] or None,
        hit_rate=asked["hitRate"] or None,
        sd=asked["sd"] or None,
        move=_words(asked["move"]),
        keep=_words(asked["keep"]),
        restack=bool(draft.request.get("restack")),
        as_variant=asked["variant"] or None,
        play=draft.play,
        progress=progress,
    )
    yield {
        "met": tuned.met,
        "text": tuned.text if tuned.met else None,
        "variant": tuned.versions[0].variant,
        "parts": [part_message(table) for each in tuned.versions for table in version_tables(each)],
        "warnings": draft.cautions((*tuned.conflicts, *tuned.warnings)),
    }
