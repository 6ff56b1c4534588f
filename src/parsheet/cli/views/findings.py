"""What `check` found."""

from collections.abc import Sequence
from itertools import groupby

from parsheet.checking import Check, Finding
from parsheet.cli.tables import heading, paragraph
from parsheet.cli.terminal import Line, Styled
from parsheet.cli.views.figures import cell, graded, is_share, one_in, rounded, size
from parsheet.compliance.profile import Profile
from parsheet.gamefile.expect import read_expected
from parsheet.report.exports import AS_ODDS, PLAIN
from parsheet.report.formatting import as_decimal, counted

NO_CERTIFICATION = (
    "This is no certification. It tests a few figures of the game file against a profile, which may be out of date; "
    "a regulator asks for much more, and of the machine itself."
)
_VERDICTS = {
    "passed": Styled("ok           ", "green"),
    "failed": Styled("FAILED       ", "bold red"),
    "not simulated": Styled("not simulated", "yellow"),
}


def check_lines(game: str, check: Check) -> list[Line]:
    lines: list[Line] = []
    for variant, group in groupby(check.findings, lambda each: each.variant):
        findings = list(group)
        lines.append((Styled(game, "bold"), "" if variant is None else f", variant {variant}"))
        plain = [each for each in findings if each.kind == "expect" and each.verdict == "passed" and not each.note]
        if plain:
            grades = " or ".join(sorted({each.found.grade for each in plain if each.found} or {"exact"}))
            lines.append(("  ", _VERDICTS["passed"], f"  {counted(len(plain), 'expected figure')}, {grades}"))
        lines += [line for each in findings if each not in plain for line in finding_lines(each)]
    return lines or [Styled(game, "bold"), "  has nothing to check"]


def finding_lines(finding: Finding) -> list[Line]:
    if finding.kind in ("expect", "simulation"):
        return [("  ", _VERDICTS[finding.verdict], f"  {_said(finding)}")]
    said = f"  {finding.profile or 'target'}: {finding.path}: {_held_to_a_limit(finding)}; must be {finding.expected}"
    return [("  ", _VERDICTS[finding.verdict], said), *paragraph(finding.note, " " * 17, "yellow")]


def _held_to_a_limit(finding: Finding) -> str:
    figure, name = finding.found, finding.path.rpartition(".")[2]
    if figure is None or figure.value is None:
        return "unknown"
    if finding.kind == "rule" and name in AS_ODDS:
        never = "never seen" if figure.grade == "simulated" else "never"
        return f"{f'1 in {one_in(size(figure))}' if size(figure) else never} ({figure.grade})"
    return f"{cell(figure, name not in PLAIN)} ({figure.grade})"


def profile_lines(profiles: Sequence[Profile]) -> list[Line]:
    lines: list[Line] = []
    for each in profiles:
        lines += [
            *heading(each.name, each.date and f"as of {each.date}"),
            *paragraph(each.source),
            *paragraph(each.notes),
        ]
    return [*lines, "", *paragraph(NO_CERTIFICATION, "", "yellow")] if lines else []


def _said(finding: Finding) -> str:
    if finding.kind == "expect":
        found = f", found {_as_expected(finding)}" if finding.found and finding.found.value is not None else ""
        note = f"; {finding.note}" if finding.note else ""
        return f"{finding.where}: {finding.path}: expected {finding.expected}{found}{note}"
    if finding.found is None or finding.expected is None or finding.tolerance is None:
        return f"{finding.path}: {finding.note}"
    percent, played = is_share(finding.path), counted(finding.rounds or 0, "round")
    places = min(max(1 - as_decimal(finding.tolerance * 100**percent).adjusted(), 0), 6)
    found, expected, tolerance = (
        rounded(each, percent, places) for each in (size(finding.found), float(finding.expected), finding.tolerance)
    )
    if finding.found.value == float(finding.expected) and finding.tolerance < 1e-9 * abs(finding.found.value):
        return f"{finding.path}: {rounded(size(finding.found), percent)} in {played}, as it must be"
    within = "within" if finding.verdict == "passed" else "not within"
    return f"{finding.path}: {found} in {played}, {within} {tolerance} of {expected}"


def _as_expected(finding: Finding) -> str:
    """The figure that was found, in the form of the one expected and to two more digits."""
    assert finding.found is not None and finding.expected is not None
    percent, expected = "%" in finding.expected, read_expected(finding.expected)
    places = None
    if expected and expected.slack:
        places = min(max(2 - as_decimal(expected.slack * 100**percent).adjusted(), 0), 20)
    elif size(finding.found) % 1:
        places = 12
    how = " ".join(each for each in graded(finding.found, percent) if each)
    return f"{rounded(size(finding.found), percent, places)} ({how})"


def verdict_line(checks: Sequence[Check], refused: int) -> Line:
    findings = [each for check in checks for each in check.findings]
    failed = sum(each.verdict == "failed" for each in findings)
    met: list[str] = [each.kind for each in findings if each.verdict == "passed"]
    said = [f"{counted(met.count('expect'), 'expected figure')} met", f"{met.count('simulation'):,} confirmed by play"]
    said += [f"{counted(met.count('rule'), 'limit')} kept"] if "rule" in met else []
    said += [f"{counted(met.count('target'), 'target')} met"] if "target" in met else []
    counts = {"not simulated": len(findings) - failed - len(met), "failed": failed, "could not be checked": refused}
    said += [f"{count:,} {what}" for what, count in counts.items() if count]
    verdict = Styled("Failed", "bold red") if failed or refused else Styled("Passed", "bold green")
    return (verdict, f": {', '.join(said)}.")
