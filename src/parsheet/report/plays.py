"""The figures of a play or a race, where its return comes from, its features and its choices."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from parsheet.model.values import text
from parsheet.report.cells import ONE, Cell, Form, confirmed, copy, less, odds, ratio, stated, total, worked
from parsheet.report.document import Chart, Part, Remark, Row, Table
from parsheet.report.formatting import counted, how
from parsheet.results import Decision, Figure, PlayResult, RaceResult

PAGE_ROWS = 120
SHEET_ROWS = 50_000
_BARS = 12


@dataclass
class Headlines:
    """The table of a play's chief figures, whose cells other tables build on."""

    rows: list[Row] = field(default_factory=list)
    cells: dict[str, Cell] = field(default_factory=dict)

    def add(
        self, key: str, name: str, figure: Figure | None, form: Form, way: Cell | None = None, often: bool = False
    ) -> None:
        if figure is not None:
            cell = stated(figure, form) if way is None else confirmed(way, figure, form)
            self.put(key, name, cell, how(figure, form == "percent"), often)

    def put(self, key: str, name: str, cell: Cell, said: str, often: bool = False) -> None:
        self.cells[key] = cell
        self.rows.append([name, cell, odds(cell) if often else "", said])

    def table(self, note: str = "") -> Table:
        rows = [
            [replace(each, reason="") if isinstance(each, Cell) and each.reason else each for each in row]
            for row in self.rows
        ]
        return Table("Figures", ("Figure", "Value", "1 in", "How it was got"), rows, note=note, graded=False)


def headlines(play: PlayResult, z: float) -> Headlines:
    found = Headlines()
    cells, wagers, paid = found.cells, play.mean_staked is not None, "score" if play.stake is None else "pay"
    unit = "" if play.stake is None else ", in opening stakes" if wagers else ", in stakes"
    if play.stake is not None:
        found.put("stake", "Opening stake" if wagers else "Stake", Cell(play.stake), "given")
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
    found.put("index", f"Volatility index, at z = {z}", index, f"{index.grade}: z times the standard deviation")
    _top_award(found, play, paid)
    return found


def _top_award(found: Headlines, play: PlayResult, paid: str) -> None:
    found.add("top", f"Top award: the largest {paid} of a round", play.max_win, "amount")
    if play.max_win is None and play.mean.grade != "simulated":
        found.rows.append([f"Top award: the largest {paid} of a round", "none", "", "there is no largest"])
    if play.largest_seen is not None and (play.max_win is None or play.max_win.value is None):
        found.rows.append([f"Largest {paid} seen", Cell(play.largest_seen), "", "simulated"])
    wins = play.distribution.wins if play.distribution else ()
    if play.max_win and wins and wins[-1].win == play.max_win.fraction:
        found.add("top_chance", "Chance of the top award", wins[-1].probability, "chance", often=True)


def sources(play: PlayResult, heads: Headlines) -> Iterator[Part]:
    """Where the return comes from."""
    labels = sorted(play.labels.items(), key=lambda each: -(each[1].mean.value or 0))
    if not labels:
        return
    staked, mean = heads.cells.get("staked"), heads.cells["mean"]
    names, means, returns, shares, rows = [], [], [], [], []
    for name, label in labels:
        names.append(Cell(name, "text"))
        means.append(paid := stated(label.mean, "decimal"))
        returns.append(
            confirmed(ratio(paid, staked, "percent"), label.rtp, "percent") if staked and label.rtp else paid
        )
        shares.append(ratio(paid, mean, "percent"))
        often = stated(label.frequency, "chance")
        rows.append(
            [
                names[-1],
                often,
                odds(often),
                ratio(paid, often, "decimal"),
                paid,
                returns[-1] if staked else "",
                shares[-1],
            ]
        )
    whole = confirmed(total(returns, "percent"), play.rtp) if play.rtp else ""
    share = total(shares, "percent") if mean.value else ""
    title = f"Where the {'return' if staked else 'score'} comes from"
    yield Table(
        title,
        ("Label", "Pays per round", "1 in", "Mean pay", "Mean per round", "Return", "Share"),
        rows,
        ["Total", "", "", "", confirmed(total(means, "decimal"), play.mean), whole, share],
    )
    if len(labels) > 1 and all(each.value is not None for each in returns):
        some = f"The {_BARS} largest of {len(labels)}." if len(labels) > _BARS else ""
        measure = "Return" if staked else "Mean score"
        yield Chart(f"{measure} by label", "bars", ("Label", measure), names[:_BARS], {measure: returns[:_BARS]}, some)


def features(play: PlayResult) -> Iterator[Part]:
    marks: list[Row] = []
    for name, mark in play.marks.items():
        chance, often = stated(mark.chance, "chance"), stated(mark.frequency, "chance")
        given = stated(mark.mean_given, "decimal")
        marks.append([name, chance, odds(chance), often, ratio(often, chance, "decimal"), given])
    header = (
        "Event",
        "Chance in a round",
        "1 in",
        "Times per round",
        "Times when it comes",
        "The round's mean pay then",
    )
    yield from shortened(Table("Features", header, marks), "events")
    if play.cap:
        chance = stated(play.cap.chance, "chance")
        lost = stated(play.cap.rtp_lost, "percent") if play.cap.rtp_lost else ""
        row: Row = [Cell(play.cap.amount), chance, odds(chance), lost]
        yield Table("The cap", ("Most a round pays", "Chance of reaching it", "1 in", "Return lost"), [row])
    jackpots: list[Row] = [
        [
            name,
            stated(each.rounds_per_hit, "odds"),
            stated(each.mean_award, "amount"),
            stated(each.break_even, "amount"),
        ]
        for name, each in (play.jackpots or {}).items()
    ]
    yield Table("Jackpots", ("Jackpot", "Rounds per hit", "Mean award", "Meter that breaks even"), jackpots)
    states: list[Row] = [
        [
            *map(text, state.memory.values()),
            stated(state.share, "percent"),
            stated(state.rtp, "percent") if state.rtp else stated(state.mean, "decimal"),
            stated(state.rtp_to_reset, "percent") if state.rtp_to_reset else "",
        ]
        for state in (play.states or ())[:SHEET_ROWS]
    ]
    if play.states:
        now = f"{'Return' if play.rtp else 'Mean'} of the next round"
        table = Table(
            "Memory", (*play.states[0].memory, "Share of rounds", now, "Return until reset"), states, look="dense"
        )
        yield from shortened(table, "states", len(play.states))


def shortened(table: Table, noun: str, count: int = 0) -> Iterator[Table]:
    """A table that may be long: the page has the start of it and says so, and the workbook has more."""
    count = count or len(table.rows)
    if count <= PAGE_ROWS:
        yield table
        return
    said = f"{table.note} The first {{:,}} of {count:,} {noun}."
    yield replace(
        table,
        rows=table.rows[: PAGE_ROWS // 3],
        total=(),
        note=said.format(PAGE_ROWS // 3) + " The workbook has more.",
        only="page",
    )
    yield replace(table, note=said.format(len(table.rows)) if len(table.rows) < count else table.note, only="workbook")


def choices(decisions: Sequence[Decision] | None, worth: str) -> Iterator[Part]:
    """Each `choose` of the rules, with what is known there, the best option and what each is worth."""
    if not decisions:
        return
    said = f"The figures are for best play, which covers {counted(len(decisions), 'situation')}."
    yield Remark("Choices", [f"{said} `parsheet analyze` prints it as a card to play from."])
    if len(decisions) > SHEET_ROWS:
        return
    places: dict[tuple[int, tuple[str, ...]], list[Decision]] = {}
    for decision in decisions:
        places.setdefault((decision.line, tuple(decision.knowing)), []).append(decision)
    for (line, names), found in sorted(places.items()):
        options = list(dict.fromkeys(option for each in found for option in each.options))
        options = options if len(options) <= 8 else []
        varying = [name for name in names if any(each.knowing[name] != found[0].knowing[name] for each in found)]
        rows: list[Row] = []
        for each in found:
            values = {option: stated(value, "decimal") for option, value in zip(each.options, each.values, strict=True)}
            cells = [values.get(option, "") for option in options] or [values[each.best]]
            rows.append([*(text(each.knowing[name]) for name in varying), text(each.best), *cells])
        header = (*varying, "Best", *(list(map(text, options)) or ["Worth"]))
        table = Table(f"Best play at line {line}", header, rows, note=f"Each option's {worth}.", look="dense")
        yield from shortened(table, "situations")


def race_parts(race: RaceResult) -> tuple[Headlines, list[Part]]:
    found = Headlines()
    for player, chance in enumerate(race.wins, 1):
        rest = less(ONE, found.cells["wins 1"], "percent") if player == len(race.wins) == 2 else None
        found.add(f"wins {player}", f"Player {player} wins", chance, "percent", rest, often=True)
    found.add("turns", "Mean turns, of all players together", race.turns, "decimal")
    parts: list[Part] = [found.table()]
    listed = [each for each in race.length.wins if each.probability.value] if race.length else []
    if len(listed) > 1:
        turns = [Cell(each.win) for each in listed[:SHEET_ROWS]]
        chances = [stated(each.probability, "percent") for each in listed[:SHEET_ROWS]]
        peak = max(each.value for each in chances)
        end = max(at for at, each in enumerate(chances) if each.value * 1000 >= peak) + 1
        parts.append(
            Chart(
                "How long a race lasts",
                "lines",
                ("Turns, of all players", "Chance"),
                turns[:end],
                {"Chance": chances[:end]},
            )
        )
        parts.append(
            Table("Turns in a race", ("Turns", "Chance"), list(zip(turns, chances, strict=True)), only="workbook")
        )
    return found, [*parts, *choices(race.strategy, "chance of winning")]


def overview(plays: dict[str, Headlines], races: dict[str, Headlines], z: float) -> Iterator[Part]:
    """The chief figures of all plays and races, side by side."""
    names = {
        "stake": "Stake",
        "rtp": "Return",
        "mean": "Mean score",
        "hit": "Hit rate, per round",
        "sd": "Standard deviation",
        "index": f"Volatility index, z = {z}",
        "top": "Top award",
    }
    rows: list[Row] = [
        [
            name,
            *(
                copy(each.cells[key]) if key in each.cells and (key != "mean" or "rtp" not in each.cells) else ""
                for key in names
            ),
        ]
        for name, each in plays.items()
    ]
    wagers = any(each.cells.get("staked") is not each.cells.get("stake") for each in plays.values())
    note = "Where more is staked during a round, the return is on the total staked." * wagers
    yield Table("Plays", ("Play", *names.values()), rows, note=note, look="cards" if len(rows) == 1 else "plain")
    rows = [[name, copy(each.cells["wins 1"]), copy(each.cells["turns"])] for name, each in races.items()]
    yield Table("Races", ("Race", "First player wins", "Mean turns"), rows)
