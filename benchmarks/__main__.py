"""Run the benchmarks, and write their tables into docs/speed.md: `python benchmarks [NAME...] [--peer NAME=PATH]`.

A benchmark is a module of this folder with `run() -> list[Row]`; the first line of its docstring heads its table,
and the rest says how the figures are taken. The sections of benchmarks that are not run stay as they are.
"""

import argparse
import importlib
import os
import platform
import re
import sys
from pathlib import Path
from types import ModuleType

from measure import PEERS, Row

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "speed.md"
OPENING = """# Speed

`uv run --group bench python benchmarks` measures everything on this page and writes it; give it a name, such as
`tables`, to run one section. Times are CPU time unless a row says "by the clock". Repeats differ by tens of percent,
so each target is a ratio to a baseline or a peer measured in the same run.
"""


def names() -> list[str]:
    return sorted(path.stem for path in HERE.glob("[a-z]*.py") if re.search(r"^def run\(", path.read_text(), re.M))


def table(rows: list[Row], columns: tuple[str, ...] | None) -> str:
    verdicts = {True: "yes", False: "**no**", None: ""}
    header = ("Job", *(columns or ("Measured", "Target", "Met")))
    cells = [(row.job, *(row.measured if columns else (row.measured, row.target, verdicts[row.met]))) for row in rows]
    lines = [f"| {' | '.join(each)} |" for each in (header, *cells)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def section(name: str, module: ModuleType, rows: list[Row]) -> str:
    title, _, method = (module.__doc__ or name).strip().partition("\n")
    machine = f"{os.cpu_count()} {platform.machine()} cores, {platform.system()}, Python {platform.python_version()}"
    parts = [
        f"<!-- {name} -->\n## {title.rstrip('.')}",
        method.strip(),
        table(rows, getattr(module, "COLUMNS", None)),
        f"From `python benchmarks {name}`, on {machine}.",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def rewrite(name: str, text: str) -> None:
    pieces = re.split(r"^(?=<!-- \w+ -->$)", PAGE.read_text() if PAGE.exists() else "", flags=re.M)[1:]
    sections = {piece.split()[1]: piece.rstrip() + "\n" for piece in pieces} | {name: text}
    draft = PAGE.with_suffix(".new")
    draft.write_text("\n".join([OPENING, *(sections[each] for each in names() if each in sections)]))
    draft.replace(PAGE)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python benchmarks", description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names())}; all by default")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PATH", help="a peer built elsewhere")
    parser.add_argument("--dry", action="store_true", help="print the tables, and leave the page alone")
    options = parser.parse_args()
    if unknown := set(options.names) - set(names()):
        parser.error(f"no benchmark named {', '.join(sorted(unknown))}")
    for peer in options.peer:
        name, _, path = peer.partition("=")
        if not Path(path).is_file():
            parser.error(f"--peer {peer}: no such file")
        PEERS[name] = Path(path).resolve()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each whole command would compile Python's sources again.
    missed = False
    for name in options.names or names():
        module = importlib.import_module(name)
        rows = module.run()
        text = section(name, module, rows)
        print(text, flush=True)
        missed |= any(row.met is False for row in rows)
        if not options.dry:
            rewrite(name, text)
    return int(missed)


sys.exit(main())
