"""This release and another follow their own TriPeaks hints through the same deals, in turns on one core:

python -m benchmarks.paired FOLDER [--effort E] [--draw-rule D] [--first N] [--deals N]
"""

import argparse
from contextlib import ExitStack
from statistics import fmean, stdev
from typing import NamedTuple

from .common import Release, rate_with_interval, report
from .following import report_chances

FIFTHS = 5

# It uses only the public library, so that any release can run it.
_FOLLOWER = """
import json, sys, time
from caddie.solver import Game, hint, read_game
for line in sys.stdin:
    number, draw_rule, effort = json.loads(line)
    game, chances, exact, seconds = read_game(number, rules="tripeaks", draw_rule=draw_rule), [], 0, 0
    while moves := game.legal_moves():
        if len(moves) > 1:
            started = time.process_time()
            advice = hint(game, effort)
            seconds += time.process_time() - started
            moves, exact = [advice.best], exact + advice.exact
            chances.append(advice.options[0].win_chance)
        game = Game(game.after(moves[0]).position, game.rules)
    print(json.dumps([game.position.cards_left, chances, exact, seconds]), flush=True)
"""


class Played(NamedTuple):
    cards_left: int
    chances: list[float]  # wherever there was a choice
    exact_hints: int
    seconds: float

    @property
    def won(self) -> bool:
        return not self.cards_left


def seconds_per_hint(games: list[Played]) -> float:
    return sum(game.seconds for game in games) / sum(len(game.chances) for game in games)


def report_release(name: str, games: list[Played]) -> None:
    hints = [(chance, game.won) for game in games for chance in game.chances]
    report(f"{name}: wins", rate_with_interval(sum(game.won for game in games), len(games)))
    report(f"{name}: mean cards left", f"{fmean(game.cards_left for game in games):.3f}")
    report(f"{name}: a hint", f"{1000 * seconds_per_hint(games):.3f} ms")
    report(f"{name}: exact hints", f"{sum(game.exact_hints for game in games) / len(hints):.1%}")
    fifths: dict[str, list[tuple[float, bool]]] = {}
    for chance, won in sorted(hints):
        fifth = min(int(FIFTHS * chance), FIFTHS - 1)
        fifths.setdefault(f"chances from {fifth / FIFTHS:.0%}", []).append((chance, won))
    report_chances(fifths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--draw-rule", default="any-time")
    parser.add_argument("--first", type=int, default=200_001)  # Nothing was fitted on these deals.
    parser.add_argument("--deals", type=int, default=5000)
    asked = parser.parse_args()
    with ExitStack() as stack:
        folders = {"This release": "", "The other": asked.folder}
        releases = [Release(name, folder, _FOLLOWER, stack) for name, folder in folders.items()]
        games: dict[Release, list[Played]] = {release: [] for release in releases}
        for number in range(asked.first, asked.first + asked.deals):
            for release in releases if number % 2 else releases[::-1]:
                games[release].append(Played(*release.ask([number, asked.draw_rule, asked.effort])))
    for release in releases:
        report_release(release.name, games[release])
    ours, theirs = games.values()
    gains = [100 * (one.won - other.won) for one, other in zip(ours, theirs, strict=True)]
    report(
        "Points gained, with a 95% interval", f"{fmean(gains):+.2f} +/- {1.96 * stdev(gains) / len(gains) ** 0.5:.2f}"
    )
    report("Times as fast", f"{seconds_per_hint(theirs) / seconds_per_hint(ours):.1f}")


if __name__ == "__main__":
    main()
