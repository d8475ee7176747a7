"""The most points on one core, against best scores of Golf: python -m benchmarks.points"""

from time import process_time

from caddie.solver.batch.plans import read_plan
from caddie.solver.batch.shards import solve_shard

from .common import report, run_caddie

ROUNDS, PLAIN_DEALS, DEALS = 10, 2000, 50  # the last two in each round
CASES = [(rules, goal) for rules in ("tripeaks", "golf-b") for goal in ("points", "winning-points")]


def seconds_each(turn: int, count: int, **fields: str) -> float:
    plan, started = read_plan({"range": {"first": 1, "count": ROUNDS * count}, **fields}), process_time()
    solve_shard(plan, turn * count, count)
    return (process_time() - started) / count


def main() -> None:
    plain, seconds = 0.0, dict.fromkeys(CASES, 0.0)
    for turn in range(ROUNDS):
        plain += seconds_each(turn, PLAIN_DEALS, rules="golf-b") / ROUNDS
        for rules, goal in CASES:
            seconds[rules, goal] += seconds_each(turn, DEALS, rules=rules, goal=goal, scoring="microsoft") / ROUNDS
    for (rules, goal), each in seconds.items():
        flags = ["--rules", rules, "--goal", goal, "--scoring", "microsoft", "--threads", 1, "--keep", "summary"]
        run = run_caddie("batch", "--first", 1, "--count", ROUNDS * DEALS, *flags)
        figures = f"{1000 * each:.1f} ms a deal, {each / plain:.0f} best scores of golf-b, {run.megabytes:.0f} MB"
        report(f"{rules}, {goal}", figures)


if __name__ == "__main__":
    main()
