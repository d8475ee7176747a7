"""The simulated players: python -m benchmarks.players [--deals N] [--bands | --crowds]

Gives each one's win rate over random deals, and the time of a thousand games of a winnable one.
With --bands it gives the quartiles of `difficulty_score` instead, from which a game's `score_bands` are set.
With --crowds it gives how evenly the skilled crowd wins TriPeaks deals, by which styles.py is tuned.
"""

import argparse
import time
from statistics import fmean, quantiles

from caddie.solver import read_game, run_batch, simulate, solve
from caddie.solver.engines.styles import PLAYERS
from caddie.solver.game.catalogue import DRAW_RULES, RULE_SETS

from .common import report

_TIMED_DEALS = 100


def report_bands(rules: str, deals: int) -> None:
    for draw_rule in DRAW_RULES if RULE_SETS[rules].layout.longest_stock else list(DRAW_RULES)[:1]:
        found = run_batch(find={"first": 1_000_000, "count": deals}, rules=rules, draw_rule=draw_rule)
        quartiles = quantiles(row["difficulty_score"] for row in found)
        report(f"{rules}, {draw_rule}", ", ".join(f"{each:.1f}" for each in quartiles))


def report_crowds(deals: int) -> None:
    asked = {"range": {"first": 1, "count": deals}, "rules": "tripeaks", "goal": "verdict", "include": "simulation"}
    skilled, casual = (
        [row["win_rate"] for row in run_batch(**asked, player=each) if row["solvable"]]  # type: ignore[arg-type]
        for each in ("skilled", "casual")
    )
    report("winnable deals that the skilled player wins", f"{fmean(skilled):.1%}")
    report("  under 5% or over 95% of the time", f"{fmean(not 0.05 <= rate <= 0.95 for rate in skilled):.1%}")
    trails = fmean(better <= worse - 0.1 for better, worse in zip(skilled, casual, strict=True))
    report("  ten points less than the casual one", f"{trails:.1%}")


def report_players(rules: str, deals: int) -> None:
    seconds = dict.fromkeys(PLAYERS, 0.0)
    games = [game for number in range(1, _TIMED_DEALS + 1) if solve(game := read_game(number, rules=rules)).solvable]
    for game in games:
        for player in PLAYERS:
            started = time.process_time()
            simulate(game, player)
            seconds[player] += time.process_time() - started
    for player in PLAYERS:
        source = {"first": 1, "count": deals}
        batch = run_batch(range=source, rules=rules, goal="simulation", player=player, games=20, keep="summary")
        played = batch.summary["simulation"]
        low, high = played["win_rate_ci95"]
        cost = f"{1000 * seconds[player] / len(games):.2f} ms"
        report(f"{rules}, {player}", f"{played['win_rate']:.3%} ({low:.3%} to {high:.3%}); 1,000 games in {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--bands", action="store_true")
    parser.add_argument("--crowds", action="store_true")
    asked = parser.parse_args()
    if asked.crowds:
        report_crowds(asked.deals)
        return
    for rules in RULE_SETS:
        (report_bands if asked.bands else report_players)(rules, asked.deals)


if __name__ == "__main__":
    main()
