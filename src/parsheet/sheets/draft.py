"""Puts the tables of some spreadsheets together as one slot game, and says what it had to assume."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TypeVar

from parsheet.errors import GameError, suggestion
from parsheet.model.values import Number
from parsheet.sheets.column_roles import mentions, words
from parsheet.sheets.numbers import is_number
from parsheet.sheets.realignment import matched, mismatch
from parsheet.sheets.spelling import folded, spellings, told
from parsheet.sheets.table_kinds import Counts, LeftOut, Legend, Lines, Patterns, Pays, Prizes, Strips, Unclear, Weights
from parsheet.sheets.tables import Table

_Kind = TypeVar("_Kind")
_NAMED = {"wild": r".*\bwild\d*\b.*|wld|wd|ww", "scatter": r".*\bscat(?:ter)?\d*\b.*|sc|sct"}
_FEATURE = "free|feature|bonus|fg\\b|fs\\b|respin"


@dataclass(frozen=True)
class Answers:
    """What the user says that the tables do not."""

    name: str | None = None
    rows: int | None = None
    wilds: Sequence[str] | None = None
    scatters: Sequence[str] | None = None
    pays: str | None = None
    """`line`, `ways`, `cluster` or `count`."""
    stake: Number | None = None
    realign: bool = False


@dataclass
class Draft:
    name: str
    files: list[str]
    reels: Strips | Counts
    rows: int = 3
    stake: Number | None = None
    features: dict[str, Strips | Counts] = field(default_factory=dict)
    variants: dict[str, Strips | Counts] = field(default_factory=dict)
    lines: Sequence[Sequence[int]] = ()
    wilds: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)
    pays: dict[str, dict[str, Mapping[int, Number]]] = field(default_factory=dict)
    """Each pay table under its key in a game file."""
    patterns: list[tuple[tuple[str, ...], Number]] = field(default_factory=list)
    prizes: dict[str, Mapping[Number, Number]] = field(default_factory=dict)
    done: list[str] = field(default_factory=list)
    """What became of the tables."""
    assumed: list[str] = field(default_factory=list)
    """What the user should check or finish."""


def _of(kind: type[_Kind], tables: Iterable[Table]) -> list[tuple[Table, _Kind]]:
    return [(table, table.content) for table in tables if isinstance(table.content, kind)]


def _symbols(content: object) -> list[str]:
    if isinstance(content, Strips):
        return [symbol for strip in content.reels for symbol in strip]
    if isinstance(content, Patterns):
        return [name for match, _ in content.pays for name in match if name != "any"]
    return list(content.symbols) if isinstance(content, Counts | Pays) else []


def assemble(tables: Sequence[Table], answers: Answers) -> Draft:
    for table, unclear in _of(Unclear, tables):
        raise GameError(
            f"{unclear.error.cause}\nor leave the table out with --skip {table.number}", unclear.error.where
        )
    done: list[str] = []
    unread = [each for each in tables if each.unread]
    tables = _checked(
        _weighted(_respelt([each for each in tables if not isinstance(each.content, LeftOut)], done), done),
        answers,
        done,
    )
    sets = [table for kind in (Strips, Counts) for table in tables if isinstance(table.content, kind)]
    if not sets:
        raise GameError("no reels were found; head a column for each `Reel 1`, `Reel 2`, ..., over its strip or counts")
    main = min(sets, key=lambda table: mentions(table.name, _FEATURE) and not mentions(table.name, "base|main"))
    assert isinstance(main.content, Strips | Counts)
    files = list(dict.fromkeys(PurePath(table.file).name for table in tables))
    draft = Draft(answers.name or PurePath(main.file).stem, files, main.content, stake=answers.stake, done=done)
    done.append(f"table {main.number} gives the reels")
    _other_reels(draft, [table for table in sets if table is not main])
    symbols = list(
        dict.fromkeys(
            symbol
            for table in sets
            if table is main or mentions(table.name, _FEATURE)
            for symbol in _symbols(table.content)
        )
    )
    _pays(draft, tables, symbols, answers)
    _window(draft, tables, answers)
    _name_unread(draft, unread, symbols)
    for table, prizes in _of(Prizes, tables):
        name = _unique("prize", draft.prizes, "_")
        draft.prizes[name] = prizes.weights
        draft.assumed.append(f"No rule draws from the chance `{name}` ({table.name}) yet.")
    return draft


def _name_unread(draft: Draft, tables: Sequence[Table], symbols: Sequence[str]) -> None:
    for table in tables:
        if not isinstance(table.content, LeftOut):
            draft.assumed.append(f"Of table {table.number}, no use is made of {', '.join(table.unread)}.")
        elif any(map(is_number, table.unread)) and not draft.pays and not draft.patterns:
            cause = f"no pays were found, and the numbers of {table} were not understood: {table.content.reason}"
            fix = (
                f"give its columns headings such as `Symbol`, `3 of a kind`, or leave it out with --skip {table.number}"
            )
            raise GameError(f"{cause}; {fix}", table.where)
        elif not set(map(folded, symbols)).isdisjoint(map(folded, table.unread)):
            draft.assumed.append(f"Table {table.number} names symbols of the game, but was not understood.")


def _glossed(tables: Sequence[Table]) -> dict[str, str]:
    """For each name such as `O (owl)`, the one of its two parts that another table has."""
    names = {folded(symbol): symbol for table in tables for symbol in _symbols(table.content)}
    found: dict[str, str] = {}
    for table in tables:
        own = _symbols(table.content)
        glosses = {each: re.fullmatch(r"(.+?) ?\((.+)\)|(.+?) [-=:] (.+)", each) for each in dict.fromkeys(own)}
        others = names.keys() - set(map(folded, own))
        known = {
            e: [names[p] for p in map(folded, filter(None, m.groups())) if p in others] for e, m in glosses.items() if m
        }
        heads = Counter(parts[0] for parts in known.values() if parts)
        found |= {each: parts[0] for each, parts in known.items() if parts and heads[parts[0]] == 1}
    return found


def _respelt(tables: Sequence[Table], done: list[str]) -> list[Table]:
    """The tables with one name for each symbol: a code gives way to its name, an odd spelling to the pay table's."""
    codes = {code: name for _, legend in _of(Legend, tables) for code, name in legend.names.items()}
    coded = [table for table in tables if _symbols(table.content) and codes.keys() >= set(_symbols(table.content))]
    done += [f"the codes in table {table.number} are replaced by their names" for table in coded]
    tables = [_renamed(table, codes) if table in coded or (coded and table.kinds) else table for table in tables]
    done += [told(glossed)] if (glossed := _glossed(tables)) else []
    tables = [_renamed(table, glossed) for table in tables]
    listing = [content for kind in (Pays, Counts) for _, content in _of(kind, tables)]
    named: list[str] = []
    for content in listing:
        known = set(map(folded, named))
        named += [symbol for symbol in _symbols(content) if folded(symbol) not in known]
    changes = spellings((symbol for table in tables for symbol in _symbols(table.content)), named)
    done += [told(changes)] if changes else []
    return [_renamed(table, changes) for table in tables]


def _renamed(table: Table, changes: Mapping[str, str]) -> Table:
    def each(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(changes.get(name, name) for name in names)

    content = table.content
    if isinstance(content, Strips):
        content = replace(content, reels=tuple(map(each, content.reels)))
    elif isinstance(content, Patterns):
        content = Patterns(tuple((each(match), pay) for match, pay in content.pays))
    elif isinstance(content, Counts | Pays) and len(set(each(content.symbols))) < len(content.symbols):
        raise GameError("two rows of this table are for one symbol", table.where)
    elif isinstance(content, Counts):
        content = replace(content, symbols=dict(zip(each(content.symbols), content.symbols.values(), strict=True)))
    elif isinstance(content, Pays):
        content = Pays(
            dict(zip(each(content.symbols), content.symbols.values(), strict=True)), frozenset(each(content.scatters))
        )
    return replace(table, content=content, kinds=tuple((changes.get(name, name), kind) for name, kind in table.kinds))


def _weighted(tables: Sequence[Table], done: list[str]) -> list[Table]:
    """The tables with each table of weights joined to the last strips before it that it fits, or the first after."""
    kept = {table.number: table for table in tables if not isinstance(table.content, Weights)}
    for table, weights in _of(Weights, tables):
        lengths = list(map(len, weights.reels))
        fitting = [
            pair
            for pair in _of(Strips, kept.values())
            if list(map(len, pair[1].reels)) == lengths and not pair[1].weights
        ]
        if not fitting:
            cause = f"these are {weights}, and no strips without weights have those lengths"
            raise GameError(f"{cause}; correct the table, or leave it out with --skip {table.number}", table.where)
        owner, strips = min(
            fitting, key=lambda pair: (pair[0].number > table.number, abs(pair[0].number - table.number))
        )
        kept[owner.number] = replace(owner, content=replace(strips, weights=weights.reels))
        done.append(f"table {table.number} gives the weights of table {owner.number}")
    lettered = [list(map(len, each.reels)) for _, each in _of(Strips, tables) if not "".join(_symbols(each)).isdigit()]
    for table, strips in _of(Strips, tables):
        if "".join(_symbols(strips)).isdigit() and list(map(len, strips.reels)) in lettered:
            fix = f"say which with --as {table.number}=weights, or leave it out with --skip {table.number}"
            raise GameError(
                f"these numbers could be weights for the strips, or their symbols' codes; {fix}", table.where
            )
    return list(kept.values())


def _checked(tables: list[Table], answers: Answers, done: list[str]) -> list[Table]:
    """The tables less the counts that only confirm some strips."""
    while wrong := mismatch(tables):
        number = wrong.strips.number
        if not (wrong.mended and answers.realign):
            fixes = "--realign moves them; " if wrong.mended else "correct one of the tables; "
            fixes += f"or --skip {number} takes the counts alone, and --skip with the other's number the strips"
            raise GameError(f"{wrong.cause}\n{fixes}", wrong.strips.where)
        tables = [replace(each, content=wrong.mended) if each.number == number else each for each in tables]
        done.append(f"the last rows of table {number} are moved to the reels that the counts call for")
    pairs = matched(tables)
    done += [f"table {strips.number} matches the counts of table {counts.number}" for strips, counts in pairs]
    return [table for table in tables if all(table is not counts for _, counts in pairs)]


def _unique(name: str, taken: Iterable[str], joint: str) -> str:
    return next(each for n in range(1, 10**6) if (each := name if n == 1 else f"{name}{joint}{n}") not in taken)


def _other_reels(draft: Draft, tables: Sequence[Table]) -> None:
    for table in tables:
        assert isinstance(table.content, Strips | Counts)
        if mentions(table.name, _FEATURE):
            name = _unique("free" if mentions(table.name, "free|fg|fs") else "feature", draft.features, "_")
            draft.features[name] = table.content
            draft.assumed.append(f"No rule spins the slot `{name}` ({table.name}) yet.")
        else:
            share = re.search(r"(\d+(?:[.,]\d+)?) ?%", table.name)
            said = share[1].replace(",", ".") if share else "-".join(words(table.name).split()[:4])
            name = _unique(said or "other", draft.variants, "-")
            draft.variants[name] = table.content
            draft.done.append(f"table {table.number} gives the reels of the variant {name}")


def _chosen(given: Sequence[str] | None, tables: Sequence[Table], symbols: Sequence[str], kind: str) -> list[str]:
    """The symbols that the user names, or else those of which a table or their names say so."""
    if given is None:
        typed = {folded(name) for table in tables for name, each in table.kinds if each == kind}
        return [each for each in symbols if folded(each) in typed or re.fullmatch(_NAMED[kind], words(each))]
    changes = spellings(given, symbols)
    names = [changes.get(name, name) for name in given if name in symbols or name.lower() != "none"]
    for name in names:
        if name not in symbols:
            raise GameError(f"--{kind} {name}: that is on no reel{suggestion(name, symbols)}")
    return names


def _pays(draft: Draft, tables: Sequence[Table], symbols: Sequence[str], answers: Answers) -> None:
    draft.wilds = _chosen(answers.wilds, tables, symbols, "wild")
    scatters = _chosen(answers.scatters, tables, symbols, "scatter")
    given: dict[tuple[str, str], Table] = {}
    for table, pays in _of(Pays, tables):
        titled = next((kind for kind in ("ways", "cluster") if mentions(table.name, kind)), "line")
        for symbol, row in pays.symbols.items():
            scatter = symbol in scatters or symbol in pays.scatters
            meant = (
                scatters
                if len(scatters) == 1
                else [e for e in symbols if mentions(table.name, re.escape(words(e)) + "s?\\b")]
            )
            if symbol == "Scatter" and symbol not in symbols and len(meant) == 1:
                symbol, scatter = meant[0], True
            _must_show(draft, symbol, symbols, table)
            key = f"{'scatter' if scatter else answers.pays or titled}_pays"
            first = given.setdefault((key, symbol), table)
            if draft.pays.setdefault(key, {}).setdefault(symbol, row) != row:
                cause = f"tables {first.number} and {table.number} give different pays for {symbol!r}"
                raise GameError(f"{cause}; leave one out with --skip", table.where)
    for table, patterns in _of(Patterns, tables):
        for name in _symbols(patterns):
            _must_show(draft, name, symbols, table)
        draft.patterns += patterns.pays
    if not draft.pays and not draft.patterns:
        draft.assumed.append("No pay table was found, so the game pays nothing yet.")
        return
    if answers.wilds is None:
        said = (
            f"{' and '.join(draft.wilds)} stands in for every symbol but scatters"
            if draft.wilds
            else "No symbol is wild"
        )
        draft.assumed.append(f"{said} (--wild).")
    if "scatter_pays" in draft.pays:
        draft.assumed.append(
            f"{' and '.join(draft.pays['scatter_pays'])} pays anywhere, times the whole bet (--scatter)."
        )
    if answers.pays is None and (kinds := [key for key in draft.pays if key != "scatter_pays"]):
        how = {"line_pays": "along a line, from the left", "ways_pays": "by ways", "cluster_pays": "by clusters"}
        draft.assumed.append(f"Symbols pay {' and '.join(how[key] for key in kinds)} (--pays).")
    paying = {*draft.wilds, *(symbol for _, symbol in given), *(name for match, _ in draft.patterns for name in match)}
    paying |= {member for members in draft.groups.values() for member in members}
    if idle := [symbol for symbol in symbols if symbol not in paying]:
        draft.assumed.append(f"No pay was found for {', '.join(idle)}.")


def _must_show(draft: Draft, name: str, symbols: Sequence[str], table: Table) -> None:
    """A pay is for a symbol on the reels, or for a group such as `Any Bar`, whose members' names hold its word."""
    if name in symbols or name in draft.groups:
        return
    group = re.fullmatch(r"(?:any|mixed) ?(.+?)s?", name, re.IGNORECASE)
    stems = (
        {folded(group[1]), folded(group[1]).replace("seven", "7"), folded(group[1]).replace("7", "seven")}
        if group
        else ()
    )
    if not (members := [symbol for symbol in symbols if any(stem in folded(symbol) for stem in stems)]):
        raise GameError(f"{name!r} pays but is on no reel{suggestion(name, symbols)}", table.where)
    draft.groups[name] = members
    draft.assumed.append(f"{name} means {', '.join(members)}.")


def _window(draft: Draft, tables: Sequence[Table], answers: Answers) -> None:
    found = _of(Lines, tables)
    for table, lines in found[1:]:
        if lines != found[0][1]:
            cause = f"tables {found[0][0].number} and {table.number} give different paylines"
            raise GameError(f"{cause}; leave one out with --skip", table.where)
    draft.lines = found[0][1].rows if found else ()
    reels = len(draft.reels.reels if isinstance(draft.reels, Strips) else draft.reels.lengths)
    if found and any(len(line) != reels for line in draft.lines):
        raise GameError(f"these paylines are not all for {reels} reels", found[0][0].where)
    lowest = max(map(max, draft.lines), default=1)
    lowest = max(lowest, found[0][1].height) if found else lowest
    weighed = isinstance(draft.reels, Counts) and draft.reels.are_weights
    stepper = reels <= 3 and not draft.lines and draft.pays.keys() <= {"line_pays"}
    draft.rows = answers.rows or (1 if stepper else max(3, lowest))
    if weighed and draft.rows > 1:
        raise GameError(
            "weights that are not whole say what one row shows, and no more; list the strips, or give --rows 1"
        )
    if answers.rows is None:
        draft.assumed.append(f"The window is {draft.rows} row{'s' * (draft.rows > 1)} high (--rows).")
    if not draft.lines and draft.rows > 1 and (draft.patterns or "line_pays" in draft.pays):
        draft.assumed.append("No paylines were found, so the middle row is the only one.")
    if answers.stake is None:
        draft.assumed.append(f"A spin costs one coin{' a line' if draft.lines else ''} (--stake).")
