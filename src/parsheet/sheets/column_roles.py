"""What the heading of a column says about it."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

Role: TypeAlias = Literal[
    "reel", "weight", "run", "number", "stop", "symbol", "count", "pay", "line", "total", "kind", "combination", ""
]


class Heading(NamedTuple):
    role: Role
    number: int | None = None
    """Which reel, or how many of a kind."""


_SPELT = {
    word: str(number)
    for words in ("one two three four five six seven eight nine", "first second third fourth fifth sixth seventh")
    for number, word in enumerate(words.split(), 1)
}
_REEL = r"(?:reel ?strip|reel|strip|wheel|drum|walze|rolle|rouleau|rodillo|carrete|rullo|rolo|барабан|column|col)"
_WEIGHT = r"(?:weights?|weighting|wt|wgt|gewicht|poids|peso|virtual stops)"
_PAY = r"(?:pays?|pay ?outs?|payoff|prizes?|awards?|wins?|credits|coins|amount|value|multiplier|gewinn|gain|premio)"
_UNIT = r"(?:coins?|credits?|(?:total |line |base )?(?:bets?|stakes?)|line|way|units?|amount|multiplier|usd|eur|gbp)"
_N = r"(?P<n>\d{1,3})"
_PATTERNS: tuple[tuple[Role, str], ...] = (
    ("number", rf"{_N}(?: 0+)?"),
    ("weight", rf"(?:(?:{_REEL}|r) ?)?{_N} ?{_WEIGHT}"),
    ("weight", rf"{_WEIGHT} ?(?:(?:{_REEL}|r) ?)?{_N}"),
    ("weight", rf"(?:stop )?{_WEIGHT}"),
    ("reel", rf"(?:[a-z]+ ){{0,2}}{_REEL} ?(?:no |nr |number )?{_N}(?: (?:symbols?|strip|counts?|stops))?"),
    ("reel", rf"{_N}(?:st|nd|rd|th)? {_REEL}"),
    ("reel", rf"(?:[a-z]+ ){{0,2}}r ?{_N}"),
    ("reel", rf"{_REEL}(?: no| nr| number| index| id)?"),
    ("run", rf"(?:{_PAY} )?(?:x ?)?{_N}(?: (?:to )?\d+| or more)? ?(?:x|in a row|of a kind|oak|ok|kind|of|er|)"),
    ("run", rf"{_N} ?(?:symbols?|match(?:es)?|scatters?|{_PAY}|(?:of a kind|in a row|oak|x) {_PAY})"),
    ("run", rf"(?:{_PAY}|match|count) ?(?:for )?{_N}"),
    ("stop", r"(?:(?:reel |physical )?(?:stops?|positions?|pos)|index|idx|row|no|nr|num|id)(?: no| nr| number| id)?"),
    ("stop", r"code|abbr|abbrev|abbreviation|key|short name"),
    ("symbol", r"(?:symbols?|sym|symbole?|s[ií]mbolo|icon)(?: names?| id| code)?|name"),
    ("count", r"(?:symbol |match )?counts?|n|run(?: length)?|length|match(?:es)?|of a kind|oak|in a row|number|qty"),
    ("count", r"quantity|how many|anzahl|scatters|(?:number|no) of (?:symbols|scatters|matches)"),
    ("count", r"(?:\w+ )?(?:visible|showing|shown|landed|anywhere|in (?:view|(?:the )?window)|on screen)"),
    ("pay", rf"(?:line |scatter )?{_PAY}(?: (?:in |x |per |times |for 1 )?{_UNIT})*(?: x)?"),
    ("line", r"(?:pay ?|win ?)?lines?(?: no| nr| number| id)?"),
    ("total", r"(?:grand )?(?:totals?|sum|summe|gesamt)(?: (?:of )?(?:stops|symbols|weights?|count|length))?"),
    ("kind", r"(?:pay |symbol )?(?:type|kind|role|category|class)|special|function|is (?:wild|scatter)"),
    ("combination", r"(?:winning )?(?:combination|combo|pattern|outcome|result)"),
)
_COMPILED = [(role, re.compile(pattern)) for role, pattern in _PATTERNS]
_LENGTH = re.compile(r"(?:(?:reel|strip) )?(?:length|size|len)s?|(?:number of |no of )?stops|count")


def words(text: str) -> str:
    """Lower-case words and numbers, without punctuation."""
    found = re.findall(r"[^\W_]+", text.casefold().replace("\u00d7", "x"))
    return " ".join(_SPELT.get(each, each) if len(found) > 1 else each for each in found)


@lru_cache(maxsize=4096)
def heading(text: str) -> Heading:
    if text == "#":
        return Heading("stop")
    if len(text) > 40 or re.fullmatch(r"-.*|[\d\s]*[.,]\d*[1-9]\d*%?|\d+[.,\s]\d{3}", text):
        return Heading("")
    said = words(text)
    if lettered := re.fullmatch(rf"{_REEL} ([a-h])", said):
        return Heading("reel", ord(lettered[1]) - ord("a") + 1)
    for role, pattern in _COMPILED:
        if found := pattern.fullmatch(said):
            number = found.groupdict().get("n")
            return Heading("run" if role == "number" and "+" in text else role, int(number) if number else None)
    return Heading("")


def is_total(text: str) -> bool:
    """Whether a row with this label sums up the others."""
    return heading(text).role == "total" or bool(_LENGTH.fullmatch(words(text)))


def is_prose(text: str) -> bool:
    """Whether a cell is a remark, and no symbol."""
    return len(text) > 32 or text.count(" ") > 3 or bool(re.match(r"(#|//|\*+) ?[A-Za-z]+ |[^:]{3,}:( |$)|©", text))


def mentions(text: str, pattern: str) -> bool:
    """Whether a word of a title starts with one of the alternatives in `pattern`."""
    return bool(re.search(rf"\b(?:{pattern})", words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))))
