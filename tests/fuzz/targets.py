"""What the fuzzer feeds: each parser, with inputs to start from. Any input must give a result or a `GameError`."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from limits.cases import ods, xlsx

import parsheet
from parsheet.compliance.profile import BUILT_INS as PROFILES
from parsheet.compliance.profile import load_profile
from parsheet.gamefile import dice_algebra, notation
from parsheet.gamefile.loader import BUILT_INS, load_model
from parsheet.machine import interpreter, player
from parsheet.machine.generator import Generator
from parsheet.rules.program import play_program, race_program
from parsheet.runtime.progress import quietly
from parsheet.sheets.log import read_log
from parsheet.sheets.window_log import read_windows

HERE = Path(__file__).parent
_TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
_ODD = b"0 1 -1 0.5 1/0 1e999 inf 99999999999 null true [] {} () '' % * &a *a <<: ? ! | # $".split()
_ODD += b"\\ \xc2\xb2 \xd9\xa3 \xff \0".split(b" ")
_AROUND_RULES = b"""format: 1
params: {n: 2, half: 1/2}
chance: {die: d6, wild: d4!, coin: [H, T]}
decks: {deck: {product: [[1, 2, 3], [a, b]]}}
tables: {pays: {1: 2, 2: [3, 4]}}
slots: {main: {rows: 2, reels: [[A, B, S], [A, B, B, S]], line_pays: {A: {2: 3}}, scatter_pays: {S: {2: 1}}}}
memory: {m: 0}
jackpots: {pot: {seed: 5, contribution: 1%}}
plays: {go: {stake: 1}}
rules: |
"""


def _saved(folder, name, data):
    (folder / name).write_bytes(data)
    return str(folder / name)


def game_file(data, folder):
    """Loads the game and its first variants, and plays a few rounds. The limits are cut so that a case is quick."""
    path = _saved(folder, "game.yaml", data)
    with (
        patch.object(interpreter, "MAX_STEPS", 5_000),
        patch.object(interpreter, "MAX_TUMBLES", 20),
        patch.object(player, "MAX_FORKS", 200),
        patch.object(notation, "MAX_SPREAD", 2_000),
    ):
        model = load_model(path)
        for variant in model.variants[:2]:
            load_model(path, variant)
        programs = [play_program(model, each) for each in list(model.plays.values())[:2]]
        for program in programs + [race_program(model, each) for each in model.races.values()]:
            playing = player.Player(program, Generator.stream(1), lambda _: 0)
            for _ in range(2):
                playing.round()


def rules(data, folder):
    game_file(_AROUND_RULES + b"".join(b"  " + line + b"\n" for line in data.split(b"\n")), folder)


def dice(data, folder):
    with patch.object(notation, "MAX_SPREAD", 2_000), patch.object(dice_algebra, "MAX_WORK", 10**7):
        notation.read_dice("dice", data.decode(errors="replace"), None)


def tables(data, folder):
    path = _saved(folder, "reels.csv", data)
    with suppress(parsheet.GameError):
        load_model(_saved(folder, "game.yaml", b"format: 1\nslots: {main: {reels: reels.csv}}"))
    parsheet.import_sheets(path, realign=bool(len(data) % 2))


def workbook(data, folder):
    """The input is the rows of a sheet, as XML."""
    rows = data.decode(errors="replace")
    parsheet.import_sheets(_saved(folder, "book", (ods if "table:" in rows else xlsx)(rows)))


def log(data, folder):
    read_log(_saved(folder, "log.csv", data))


def windows(data, folder):
    read_windows(_saved(folder, "log.csv", data), ["A", "B", "Big Bar"], 2, None, quietly)


def profile(data, folder):
    load_profile(_saved(folder, "profile.yaml", data))


class Target(NamedTuple):
    feed: Callable[[bytes, Path], None]
    seeds: list[bytes]

    def survives(self, data, folder):
        try:
            self.feed(data, folder)
        except parsheet.GameError as error:
            assert error.cause.strip()
            return False
        return True

    def mutated(self, data, random: Random):
        """Changes whole words and lines, which gets further into a grammar than changing bytes does."""
        for _ in range(random.choice((1, 1, 2, 4))):
            split = _TOKEN.findall if random.random() < 0.7 else lambda text: text.splitlines(keepends=True)
            parts, others = split(data), split(random.choice(self.seeds)) if random.random() < 0.7 else _ODD
            at, first = random.randrange(len(parts) + 1), random.randrange(len(others))
            parts[at : at + random.choice((0, 1, 1, 1, 3))] = others[first : first + random.choice((0, 1, 1, 1, 3))]
            data = b"".join(parts)
        return data


def _listed(name):
    """The inputs in a file of seeds, which lines of ==== part."""
    return (HERE / "seeds" / f"{name}.txt").read_bytes().split(b"\n====\n")


def _files(folder):
    return [data for path in sorted(folder.glob("*.yaml")) if len(data := path.read_bytes()) < 2_500]


TARGETS = {
    "game": Target(game_file, _listed("games") + _files(BUILT_INS)),
    "rules": Target(rules, _listed("rules")),
    "dice": Target(
        dice,
        b"2d6 4d6kh3 d20+5 d6! 2d6r1 4dF d% 3d8ro<=2dl1-d4 5d10!kl2 d6r>5 (d6+2)*3 6d10>=8f1 {2d6,d12}kh1".split()
        + b"max(d8!,d6!!>4) floor(d6min2/d4) d4!+1>=3".split(),
    ),
    "windows": Target(windows, [b"Spin,Reel 1,Reel 2,Win\n1,A B,B/A,0\n2,Big Bar A,a a,1.5\n", b"A;B;B;A\nB;B;A;A\n"]),
    "tables": Target(tables, _listed("tables")),
    "workbook": Target(workbook, _listed("workbooks")),
    "log": Target(
        log, [b"n,bet,win\n1,1.5,0\n2,1.5,3\nTotal,3,3\n", b'Log\n\nStake;Paid\n1,5;"1.000,5"\n', b"|win|\n|-|\n|2|"]
    ),
    "profile": Target(profile, _files(PROFILES)),
}
