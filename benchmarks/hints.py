"""Hints against exact values, and their cost: python -m benchmarks.hints [--against FOLDER] [FILE ...]

Each FILE has the form of those in data/. FOLDER holds another release, which then takes turns with this one.
"""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median
from typing import Any

from caddie.solver import Game, read_game

from .common import Release, report, run_caddie
from .positions import ALL_RULES, DATA, Valued, read_valued

GAMES = {"fast": 48, "normal": 24, "deep": 6}

# It uses only the public library, so that any release can run it.
_HINTER = """
import json, resource, sys, time
from caddie.solver import hint, read_game
hint(read_game(1), "fast")
for line in sys.stdin:
    effort, fields = json.loads(line)
    game, started = read_game(**fields), time.process_time()
    advice = hint(game, effort)
    seconds = time.process_time() - started
    options = {str(o.move): [o.win_chance, o.expected_cards_left] for o in advice.options}
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"options": options, "exact": advice.exact, "seconds": seconds, "peak": peak}), flush=True)
"""


def ask(hinter: Release, game: Game, effort: str) -> Any:
    return hinter.ask([effort, {"position": game.position.to_json(), **game.rules.to_json()}])


def accuracy(hinter: Release, valued: list[Valued], effort: str) -> None:
    errors, losses, card_errors, replies = [], [], [], []
    for each in valued:
        replies.append(reply := ask(hinter, each.game, effort))
        moves = list(map(str, each.game.legal_moves()))
        chances, cards_left = zip(*(reply["options"][move] for move in moves), strict=True)
        errors.append([100 * abs(ours - true) for ours, true in zip(chances, each.chances, strict=True)])
        losses.append(100 * (max(each.chances) - each.chances[moves.index(next(iter(reply["options"])))]))
        if each.cards_left:
            card_errors.append(fmean(abs(ours - true) for ours, true in zip(cards_left, each.cards_left, strict=True)))
    figures = [
        f"{sum(reply['exact'] for reply in replies)} of {len(valued)} exact",
        f"advice loses {fmean(losses):.3f} (worst {max(losses):.2f})",
        f"chances off {fmean(map(fmean, errors)):.2f} (worst {max(map(max, errors)):.1f})",
        *([f"cards left off {fmean(card_errors):.2f}"] if card_errors else []),
        f"{1000 * fmean(reply['seconds'] for reply in replies):.0f} ms",
    ]
    report(f"{valued[0].set}, {effort}, {hinter.name}", ", ".join(figures))


def cost(hinters: list[Release], effort: str) -> None:
    """Every move of whole games, played by following the first hinter."""
    replies = defaultdict(list)
    for number in range(GAMES[effort]):
        game = read_game(number + 1, rules=ALL_RULES[number % len(ALL_RULES)])
        while moves := game.legal_moves():
            for hinter in hinters:
                replies[hinter].append(ask(hinter, game, effort))
            best = next(iter(replies[hinters[0]][-1]["options"]))
            game = game.after(next(move for move in moves if str(move) == best))
    means = [fmean(reply["seconds"] for reply in replies[hinter]) for hinter in hinters]
    for hinter, mean in zip(hinters, means, strict=True):
        slowest, peak = (max(reply[name] for reply in replies[hinter]) for name in ("seconds", "peak"))
        report(
            f"Whole games, {effort}, {hinter.name}",
            f"{1000 * mean:.1f} ms ({mean / means[-1]:.2f} of the last), {1 / mean:.0f} a second, "
            f"slowest {1000 * slowest:.0f} ms, {peak:.0f} MB (n = {len(replies[hinter])})",
        )


def exact_effort(count: int) -> None:
    runs = [run_caddie("hint", number, "--effort", "exact") for number in range(1, count + 1)]
    report("Full deals, exact", f"median {median(run.seconds for run in runs):.1f} s, most {max(runs).seconds:.1f} s")
    report(
        "  memory", f"median {median(r.megabytes for r in runs):.0f} MB, most {max(r.megabytes for r in runs):.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[DATA / "held-out.jsonl"])
    parser.add_argument("--against")
    parser.add_argument("--efforts", nargs="+", default=[*GAMES, "exact"])
    asked = parser.parse_args()
    sets = defaultdict(list)
    for each in (each for path in asked.files for each in read_valued(path)):
        sets[each.set].append(each)
    for effort in asked.efforts:
        if effort == "exact":
            exact_effort(5)
            continue
        with ExitStack() as stack:
            releases = {"this release": ""} | ({"the other": asked.against} if asked.against else {})
            hinters = [Release(name, folder, _HINTER, stack) for name, folder in releases.items()]
            cost(hinters, effort)
            for valued in sets.values():
                for hinter in hinters:
                    accuracy(hinter, valued, effort)


if __name__ == "__main__":
    main()
