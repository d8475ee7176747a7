"""The figures of docs/winnability.md.

python -m benchmarks.winnability perfect   # through a real service; also draws docs/scores.svg
python -m benchmarks.winnability fair      # the mean exact chance without seeing the stock
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, median, stdev

from caddie.solver import Rules, read_game
from caddie.solver.game.rules import RULE_SETS
from caddie.solver.hints import fair

from .common import rate_with_interval, report, serving

FIRST_DEAL = 1_000_001  # PySolFC shuffles numbers below 32000 with a weak generator
COUNTS = {"any-time": 5_000_000, "when-stuck": 1_000_000}
SHOWN_SCORES = 13


def perfect() -> None:
    shares: dict[tuple[str, str], list[float]] = {}
    with serving() as service:
        for draw_rule, count in COUNTS.items():
            for rules in RULE_SETS:
                deals = {"first": FIRST_DEAL, "count": count}
                job = service.client.submit(range=deals, rules=rules, draw_rule=draw_rule, keep="summary")
                summary = service.client.wait(job["id"])["summary"]
                report(f"{rules}, {draw_rule}", rate_with_interval(summary["solvable"], summary["deals"], 3))
                for name in ("solvable", "mean_cards_left", "cards_left_histogram", "stock_left_histogram"):
                    report(f"  {name}", str(summary[name]))
                counts = summary["cards_left_histogram"]
                shares[rules, draw_rule] = [100 * counts.get(str(cards), 0) / count for cards in range(SHOWN_SCORES)]
    plot(shares)


def plot(shares: dict[tuple[str, str], list[float]]) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, draw_rule in zip(figure.subplots(1, 2, sharey=True), COUNTS, strict=True):
        for place, (rules, colour) in enumerate(zip(RULE_SETS, ("#c9803a", "#17603f", "#5b8fd0"), strict=True)):
            places = [cards + 0.28 * (place - 1) for cards in range(SHOWN_SCORES)]
            axes.bar(places, shares[rules, draw_rule], 0.28, label=rules, color=colour)
        axes.set(title=draw_rule, xlabel="Cards left with best play", xticks=range(SHOWN_SCORES))
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("% of deals")
    figure.axes[1].legend(frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "caddie"}):
        figure.savefig(Path(__file__).parents[1] / "docs/scores.svg", metadata={"Date": None, "Creator": None})


def exact_chance(number: int) -> tuple[float, float, float]:
    """The best move's win chance, and the seconds and gigabytes that it took."""
    view = fair.View.of(read_game(number).position, Rules())
    started = time.perf_counter()
    chance = max(fair.win_chances(view, view.exact_groups))
    return chance, time.perf_counter() - started, fair.memory_needed(view, view.exact_groups) / 1e9


def without_peeking(deals: int, processes: int) -> None:
    with ProcessPoolExecutor(processes) as pool:
        chances, seconds, gigabytes = zip(*pool.map(exact_chance, range(FIRST_DEAL, FIRST_DEAL + deals)), strict=True)
    margin = 1.96 * stdev(chances) / deals**0.5
    report(f"Mean exact win chance of {deals} deals", f"{mean(chances):.2%} +- {margin:.2%}")
    report("  lowest, median, highest", f"{min(chances):.2%}, {median(chances):.2%}, {max(chances):.2%}")
    report("  median and largest time", f"{median(seconds):.1f} s, {max(seconds):.1f} s")
    report("  median and largest memory", f"{median(gigabytes):.1f} GB, {max(gigabytes):.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", choices=["perfect", "fair"])
    parser.add_argument("--deals", type=int, default=200, help="for fair")
    parser.add_argument("--processes", type=int, default=1, help="for fair; each may need 8 GB")
    asked = parser.parse_args()
    if asked.player == "perfect":
        perfect()
    else:
        without_peeking(asked.deals, asked.processes)


if __name__ == "__main__":
    main()
