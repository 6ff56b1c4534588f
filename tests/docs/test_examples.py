"""Every example of the README and the manual is run: game files, Python and commands.

A page's examples run in order in one folder. A game file is saved under the name in its first line, `# fruit.yaml`, if
it has one. Under a command that starts with `$`, each line shown must be in its output, but for `...`.
"""

import ast
import re
import shlex
from pathlib import Path

import pytest
from inference import machines

from parsheet.cli import build_parser, options
from parsheet.gamefile.loader import text_tree

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ROUNDS = 20_000
"""The most that a command plays here, unless its output is shown."""
SHEETS = {
    "reels.csv": [["Reel 1", "Reel 2", "Reel 3"], ["Bell", "Plum", "Bell"], ["Plum", "Bell", "Plum"]],
    "pays.xlsx": [["Symbol", "2", "3"], ["Bell", 1, 4], ["Plum", None, 2]],
}
"""The files that examples take the reader to have."""

pages = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(block):
    """Each command's words, and the lines that are shown under it."""
    for piece in re.split(r"^(?=(?:\$ |uv run )?parsheet )", block, flags=re.MULTILINE)[1:]:
        line, *shown = piece.splitlines()
        words = shlex.split(line, comments=True)
        words = words[words.index("parsheet") + 1 : words.index(">") if ">" in words else None]
        yield words, shown if line.startswith("$") else []


def make_sheet(name):
    import xlsxwriter

    if name.endswith(".csv"):
        Path(name).write_text("".join(",".join(row) + "\n" for row in SHEETS[name]))
        return
    with xlsxwriter.Workbook(name) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(SHEETS[name]):
            sheet.write_row(at, 0, row)


def run_command(run, words, shown):
    args = build_parser().parse_args(words)
    if words[0] == "serve" or getattr(args, "scheduler", None):
        return  # These need a browser or a cluster, and have tests of their own.
    if words[0] == "infer":
        Path(args.game).write_text(machines.GAME)
        Path(args.log).write_text(machines.logged(machines.windows(machines.strips(0), 6_000, 0)))
    for name in SHEETS.keys() & words:
        make_sheet(name)
    if words[0] in ("simulate", "check", "report") and not shown:
        given = words[words.index("--rounds") + 1] if "--rounds" in words else str(ROUNDS)
        words = [
            *words,
            "--rounds",
            min(options.count(given), ROUNDS),
            *["--precision", "40%"] * ("--precision" in words),
        ]
    ran = run(*words, typed="q\n")
    assert ran.status == 0, (words, ran.out, ran.err)
    assert [line for line in shown if " ".join(line.split()) not in (*ran.rows, "...", "")] == [], ran.out


def run_yaml(run, text):
    if not re.search(r"^format: 1$", text, re.MULTILINE):
        text_tree(f"format: 1\n{text}", Path("part.yaml"))  # Some keys of a game, which cannot be played alone.
        return
    named = re.match(r"# (\S+\.yaml)\n", text)
    path = Path(named[1] if named else "example.yaml")
    path.write_text(text, encoding="utf-8")
    if "strip_rules" in text:
        return  # A brief has no figures until a command has tuned it.
    if re.search(r"^(plays|races|extends):", text, re.MULTILINE):
        ran = run("check", path, "--budget", 0, "--exact")
        assert (ran.status, ran.err) == (0, "") or (ran.status == 0 and "more than is staked" in ran.err), (text, ran)
    else:  # A set of limits, which a game may well fail.
        assert run("check", "mills-dice", "--budget", 0, "--rules", path).status in (0, 1)


def run_python(text, capsys):
    if "import parsheet" not in text:
        ast.parse(text)  # Part of a game's rules.
        return
    exec(text, {})
    printed = capsys.readouterr().out
    for said in re.findall(r"^print\(.*# ([\d./]+?)(?:\.\.\.)?$", text, re.MULTILINE):
        assert said in printed


@pages
def test_the_examples_of_a_page(page, run, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, text in blocks(page):
        if language == "yaml":
            run_yaml(run, text)
        elif language == "python":
            run_python(text, capsys)
        else:
            for words, shown in commands(text):
                run_command(run, words, shown)


@pages
def test_the_links_of_a_page_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)
    broken = []
    for file, _, anchor in (each.partition("#") for each in re.findall(r"\]\((?!https?:)([^)]+)\)", prose)):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", re.sub(r"\]\(.*?\)", "", each).lower()).replace(" ", "-") for each in titles}
