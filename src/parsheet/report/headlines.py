"""The chief figures of a play or a race, whose cells the other tables build on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from parsheet.report.cells import ONE, Cell, Form, confirmed, copy, less, odds, odds_within, ratio, stated, worked
from parsheet.report.document import Part, Row, Table
from parsheet.report.formatting import backing
from parsheet.results import Figure, PlayResult, RaceResult

CHIEF = {
    "stake": "Stake",
    "rtp": "Return",
    "mean": "Mean per round",
    "hit": "Hit rate, per round",
    "sd": "Standard deviation",
    "index": "Volatility index",
    "top": "Top award",
    "cap_odds": "The cap, 1 in",
}
"""The figures by which plays and variants are compared."""


class Headline(NamedTuple):
    name: str
    cell: Cell | str
    odds: Cell | str
    grade: str
    """Empty for what the game file gives."""
    backing: str

    @property
    def how(self) -> str:
        joint = ", " if self.grade in ("numeric", "simulated") else ": "
        return joint.join(filter(None, (self.grade, self.backing)))


@dataclass
class Headlines:
    rows: dict[str, Headline] = field(default_factory=dict)
    cells: dict[str, Cell] = field(default_factory=dict)

    def add(
        self, key: str, name: str, figure: Figure | None, form: Form, way: Cell | None = None, often: bool = False
    ) -> None:
        if figure is not None:
            cell = stated(figure, form) if way is None else confirmed(way, figure, form)
            self.put(key, Headline(name, cell, odds(cell) if often else "", cell.grade, backing(cell)))

    def put(self, key: str, row: Headline) -> None:
        self.rows[key] = row
        if isinstance(row.cell, Cell):
            self.cells[key] = row.cell

    def table(self) -> Table:
        def said_once(cell: Cell | str) -> Cell | str:
            return replace(cell, reason="") if isinstance(cell, Cell) and cell.reason else cell

        rows = [[row.name, said_once(row.cell), row.odds, row.how] for row in self.rows.values()]
        return Table("Figures", ("Figure", "Value", "1 in", "How it was got"), rows, graded=False)

    def brief(self, names: Mapping[str, str] | None = None, title: str = "") -> Table:
        """For a terminal: all rows, or those whose keys are in `names`, each under the name there if it has one."""
        picked = {key: name for key, name in (names or dict.fromkeys(self.rows, "")).items() if key in self.rows}
        rows = [[name or self.rows[key].name, self.rows[key].cell, self.rows[key].odds] for key, name in picked.items()]
        return Table(title, ("", "", ""), rows, graded=False, look="figures")


def headlines(play: PlayResult, z: float = 1.65) -> Headlines:
    found = Headlines()
    cells, wagers, paid = found.cells, play.mean_staked is not None, "score" if play.stake is None else "pay"
    unit = "" if play.stake is None else ", in opening stakes" if wagers else ", in stakes"
    if play.stake is not None:
        found.put("stake", Headline("Opening stake" if wagers else "Stake", Cell(play.stake), "", "", "given"))
    found.add("staked", "Mean total staked", play.mean_staked, "decimal")
    found.add("mean", f"Mean {paid} of a round", play.mean, "decimal")
    if play.stake is not None:
        staked = cells.setdefault("staked", cells["stake"])
        name = "Return on the total staked" if wagers else "Return (RTP)"
        found.add("rtp", name, play.rtp, "percent", ratio(cells["mean"], staked, "percent"))
        edge = worked("percent", "({}-{})/{}", lambda a, b, c: (a - b) / c, staked, cells["mean"], cells["stake"])
        found.add("edge", "House edge" + " on the opening stake" * wagers, play.house_edge, "percent", edge)
    found.add("cost", "Edge given up against best play", play.strategy_cost, "percent")
    found.add("hit", "Hit rate, per round", play.hit_rate, "percent", often=True)
    if play.win_rate and play.win_rate != play.hit_rate:
        found.add("ahead", "Rounds that end ahead", play.win_rate, "percent", often=True)
        found.add("level", "Rounds that end level", play.push_rate, "percent", often=True)
        found.add("behind", "Rounds that end behind", play.loss_rate, "percent", often=True)
    if play.disguised_loss_rate and play.disguised_loss_rate.value != 0:
        name = "Losses disguised as wins: paid, yet behind"
        found.add("disguised", name, play.disguised_loss_rate, "percent", often=True)
    found.add("variance", "Variance", play.variance, "decimal")
    root = worked("decimal", "SQRT({})", lambda variance: max(variance, 0) ** 0.5, cells["variance"])
    found.add("sd", f"Standard deviation{unit}", play.sd, "decimal", root)
    found.add("long_run", "Variance per round of a long run", play.long_run_variance, "decimal")
    index = worked("decimal", f"{z}*{{}}", lambda sd: z * sd, cells["sd"])
    index = index if index.value is None else replace(index, margin=z * (cells["sd"].margin or 0))
    found.put(
        "index", Headline(f"Volatility index, at z = {z}", index, "", index.grade, "z times the standard deviation")
    )
    _top_award(found, play, paid)
    return found


def _top_award(found: Headlines, play: PlayResult, paid: str) -> None:
    name = f"Top award: the largest {paid} of a round"
    found.add("top", name, play.max_win, "amount")
    if play.max_win is None and play.mean.grade != "simulated":
        found.put("no_top", Headline(name, "none", "", "", "there is no largest"))
    if play.largest_seen is not None and (play.max_win is None or play.max_win.value is None):
        found.put("seen", Headline(f"Largest {paid} seen", Cell(play.largest_seen), "", "simulated", ""))
    wins = play.distribution.wins if play.distribution else ()
    if play.cap and play.cap.chance.fraction != 0:
        found.add("cap", "Chance of reaching the cap", play.cap.chance, "chance", often=True)
        if (often := odds_within(found.cells["cap"])).form == "odds":
            found.cells["cap_odds"] = often
    elif play.max_win and wins and wins[-1].win == play.max_win.fraction:
        found.add("top_chance", "Chance of the top award", wins[-1].probability, "chance", often=True)


def race_headlines(race: RaceResult) -> Headlines:
    found = Headlines()
    for player, chance in enumerate(race.wins, 1):
        rest = less(ONE, found.cells["wins 1"], "percent") if player == len(race.wins) == 2 else None
        found.add(f"wins {player}", f"Player {player} wins", chance, "percent", rest, often=True)
    found.add("turns", "Mean turns, of all players together", race.turns, "decimal")
    return found


def overview(plays: dict[str, Headlines], races: dict[str, Headlines], z: float) -> Iterator[Part]:
    """The chief figures of all plays and races, side by side."""
    names = CHIEF | {"mean": "Mean score", "index": f"Volatility index, z = {z}"}
    rows: list[Row] = []
    for name, each in plays.items():
        keys = each.cells.keys() - ({"mean"} if "rtp" in each.cells else set())
        rows.append([name, *(copy(each.cells[key]) if key in keys else "" for key in names)])
    wagers = any(each.cells.get("staked") is not each.cells.get("stake") for each in plays.values())
    note = "Where more is staked during a round, the return is on the total staked." * wagers
    yield Table("Plays", ("Play", *names.values()), rows, note=note, look="cards" if len(rows) == 1 else "plain")
    rows = [[name, copy(each.cells["wins 1"]), copy(each.cells["turns"])] for name, each in races.items()]
    yield Table("Races", ("Race", "First player wins", "Mean turns"), rows)
