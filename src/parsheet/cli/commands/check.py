"""`parsheet check`."""

import argparse

from parsheet.cli import options, status, terminal
from parsheet.cli.progress import ProgressBar
from parsheet.errors import GameError
from parsheet.gamefile.loader import load_model
from parsheet.results import FORMAT
from parsheet.runtime.notices import Located
from parsheet.runtime.options import Options

ORDER = 40


def register(subparsers: options.Subparsers) -> None:
    parser = options.add_command(subparsers, "check", run, "verify a game's expected figures, and simulate it")
    options.add_game(parser, several=True)
    parser.add_argument("--exact", action="store_true", help="fail if an expected figure comes out simulated")
    parser.add_argument(
        "--rules",
        metavar="NAME",
        action="append",
        default=[],
        help="also test the limits of a profile, such as gli-11 or stake",
    )
    parser.add_argument(
        "--rounds", metavar="N", type=options.count, help="the most rounds to simulate of each play (default: 10M)"
    )
    parser.add_argument(
        "--budget",
        metavar="SECONDS",
        type=options.seconds,
        help="the most work to spend simulating each play; 0 for none (default: 2, or no limit with --rounds)",
    )
    options.add_seed(parser, 1)
    options.add_workers(parser)
    options.add_format(parser)


def run(args: argparse.Namespace) -> int:
    """A game that is bad input does not stop the others from being checked."""
    from parsheet.checking import check
    from parsheet.cli.views.findings import NO_CERTIFICATION, check_lines, profile_lines, verdict_line
    from parsheet.compliance.profile import load_profile

    given = {name: value for name in ("seed", "workers") if (value := getattr(args, name)) is not None}
    asked = {"play": args.play, "exact": args.exact, "rounds": args.rounds, "seconds": args.budget}
    profiles = [load_profile(name) for name in dict.fromkeys(args.rules)]
    checks, refused, entries = [], 0, []
    for game in options.expanded(args.game):
        try:
            with ProgressBar() as progress:
                model = load_model(game, args.variant, dict(args.set))
                terms = Options(progress=progress, **given)
                checks.append(check(model, terms, params=dict(args.set), profiles=profiles, **asked))
        except GameError as error:
            terminal.complain(str(error))
            refused += 1
            entries.append({"file": game, "passed": False, "error": str(error)})
            continue
        entries.append(checks[-1].to_dict())
        if args.format == "text":
            terminal.show(check_lines(game, checks[-1]))
        terminal.warn(
            each if isinstance(each, Located) and each.where else f"{game}: {each}" for each in checks[-1].warnings
        )
    passed = not refused and all(checks)
    if checks and args.format == "json":
        about = {"profiles": [each.to_dict() for each in profiles], "note": NO_CERTIFICATION} if profiles else {}
        terminal.show_json({"format": FORMAT, "passed": passed, "games": entries} | about)
    elif checks:
        terminal.show([*profile_lines(profiles), "", verdict_line(checks, refused)])
    return status.BAD_INPUT if refused else status.DONE if passed else status.NOT_MET
