"""This release against another, on one core: python -m benchmarks.releases FOLDER [--only PART ...]

Each figure is processor time, and the two releases take turns on the same deals.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median, quantiles
from typing import Any, TypeVar

from caddie.solver import Layout, Rules

from .common import Release, Service, duration, report, serving
from .entries import write_entries

LEVELS = [json.loads(line) for line in (Path(__file__).parent / "data/levels.jsonl").read_text().splitlines()]
_POINTS = "--rules tripeaks --goal points --scoring microsoft"
# The flags of each kind of row, and the deals in one of its turns.
ROWS = {
    "Golf, its score": ("", 3000),
    "Golf, its verdict": ("--goal verdict", 3000),
    "Golf, with its solution": ("--include solution", 1000),
    "Golf, with verify": ("--verify 1", 600),
    "Golf, with its rating": ("--include rating", 60),
    "Golf, with 1,000 skilled games": ("--include simulation --player skilled", 100),
    "TriPeaks, with 1,000 casual games": ("--rules tripeaks --include simulation --player casual", 100),
    "TriPeaks, with 1,000 skilled games": ("--rules tripeaks --include simulation --player skilled", 100),
    "TriPeaks, its score": ("--rules tripeaks", 3000),
    "TriPeaks, with its solution": ("--rules tripeaks --include solution", 400),
    "TriPeaks, its points": (_POINTS, 150),
    "TriPeaks, its points and solution": (f"{_POINTS} --include solution", 150),
}
# The flags of each goal on a level, and the deals in one of its turns. The other release may need seconds for each.
GOALS = {
    "verdict": ("--goal verdict", 40),
    "score": ("--goal score", 5),
    "winning-points": ("--goal winning-points --scoring microsoft", 1),
}
SIXTY_CARDS = Layout(columns=10, rows=6, decks=2)
ENTRIES, SOLVES = 2000, 200  # in one turn

# It uses only the command and public names, so that any release can run it. The imports are paid for once.
RUNNER = """
import contextlib, io, json, sys, time
from caddie.cli.main import main
from caddie.solver import read_game, solve

def command(words):
    sys.argv = ["caddie", *words]
    try:
        main()
    except SystemExit as end:
        assert not end.code or "No row has an answer" in errors.getvalue(), errors.getvalue()

def solves(games):
    for game in games:
        solve(read_game(**game))

for line in sys.stdin:
    [(work, given)] = json.loads(line).items()
    output, errors = io.TextIOWrapper(io.BytesIO(), write_through=True), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        started = time.process_time()
        globals()[work](given)
        seconds = time.process_time() - started
    print(json.dumps({"seconds": seconds, "too_hard": output.buffer.getvalue().count(b"too_hard:")}), flush=True)
"""

Side = TypeVar("Side")
Figure = TypeVar("Figure")


def in_turns(sides: Sequence[Side], turns: int, measure: Callable[[Side, int], Figure]) -> list[list[Figure]]:
    """Each side's figure for each turn. They swap places every time, and turn 0 only warms them up."""
    figures: list[list[Figure]] = [[] for _ in sides]
    for turn in range(turns + 1):
        for side, own in list(zip(sides, figures, strict=True))[:: 1 if turn % 2 else -1]:
            own.append(measure(side, turn))
    return [own[1:] for own in figures]


def ratio(ours: list[float], theirs: list[float]) -> str:
    low, middle, high = quantiles([one / other for one, other in zip(ours, theirs, strict=True)])
    return f"{middle:.2f} (quartiles {low:.2f} to {high:.2f})"


def compare(name: str, sides: Sequence[Side], turns: int, seconds_of_one: Callable[[Side, int], float]) -> None:
    ours, theirs = in_turns(sides, turns, seconds_of_one)
    report(name, f"{duration(median(ours))} against {duration(median(theirs))}, times as fast: {ratio(theirs, ours)}")


def batch(flags: list[str], count: int, release: Release, turn: int) -> Any:
    deals = ["--first", str(1 + count * turn), "--count", str(count)]
    return release.ask({"command": ["batch", "--threads", "1", *deals, *flags]})


def row_seconds(flags: str, count: int, release: Release, turn: int) -> float:
    return float(batch(flags.split(), count, release, turn)["seconds"]) / count


def rows(releases: list[Release], turns: int) -> None:
    for name, (flags, count) in ROWS.items():
        compare(f"A row of {name}", releases, turns, partial(row_seconds, flags, count))


def levels(releases: list[Release], turns: int, goal: str) -> None:
    """A few deals take most of the time, so these are ratios of totals. A deal that is too hard counts as it ran."""
    (flags, count), ratios = GOALS[goal], []
    for level in LEVELS:
        words = [*flags.split(), "--rules", "tripeaks", "--layout", json.dumps(level)]
        runs = in_turns(releases, turns, partial(batch, words, count))
        ours, theirs = (sum(run["seconds"] for run in own) / (turns * count) for own in runs)
        too_hard = " against ".join(str(sum(run["too_hard"] for run in own)) for own in runs)
        ratios.append(theirs / ours)
        times = f"{duration(ours)} against {duration(theirs)}, {ratios[-1]:.1f} times as fast"
        report(f"{level['name']}, {goal}", f"{times}; of {turns * count}, too hard: {too_hard}")
    report(f"The levels' geometric mean, {goal}", f"{geometric_mean(ratios):.1f} times as fast")


def tripeaks_deals(turn: int) -> list[dict[str, Any]]:
    return [{"deal": 1 + SOLVES * turn + number, "rules": "tripeaks"} for number in range(SOLVES)]


def solves(releases: list[Release], turns: int) -> None:
    def seconds(release: Release, turn: int) -> float:
        return float(release.ask({"solves": tripeaks_deals(turn)})["seconds"]) / SOLVES

    compare("A TriPeaks solve in the library", releases, turns, seconds)


def solves_over_http(folders: list[str], turns: int) -> None:
    def seconds(service: Service, turn: int) -> float:
        before = service.seconds_used()
        for game in tripeaks_deals(turn):
            service.client.ask("solve", **game)
        return (service.seconds_used() - before) / SOLVES

    with ExitStack() as stack:
        services = [serving("--workers", "0", "--processes", "1", PYTHONPATH=folder) for folder in folders]
        compare("A TriPeaks solve over HTTP", list(map(stack.enter_context, services)), turns, seconds)


def played_files(folder: Path) -> Iterator[tuple[str, list[str]]]:
    """Each with its name, and the words that give it to a batch. Every entry has a deal of its own."""
    for name, rules in ("TriPeaks", Rules("tripeaks")), ("60 cards", Rules("golf-c", layout=SIXTY_CARDS)):
        for kind in "csv", "ndjson":
            write_entries(path := folder / f"entries.{kind}", rules, ENTRIES, deals=ENTRIES)
            words = [str(path), "--rules", rules.name, "--layout", json.dumps(rules.table.to_json()), "--format", kind]
            yield f"{name}, {kind}", words
            yield f"{name}, {kind}, scored", [*words, "--scoring", "microsoft"]


def replays(releases: list[Release], turns: int) -> None:
    """The other release may lack this goal."""
    with tempfile.TemporaryDirectory() as folder:
        for name, words in played_files(Path(folder)):
            command = {"command": ["batch", "--threads", "1", "--goal", "replay", *words]}
            seconds = median(releases[0].ask(command)["seconds"] for _ in range(turns))
            report(f"A replayed row of {name}", duration(seconds / ENTRIES))


def main() -> None:
    parts: dict[str, Callable[[list[Release], int], None]] = {
        "rows": rows,
        "solve": solves,
        "http": lambda _, turns: solves_over_http(list(folders.values()), turns),
        "replay": replays,
        **{goal: partial(levels, goal=goal) for goal in GOALS},
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--only", nargs="*", default=list(parts), choices=list(parts))
    parser.add_argument("--turns", type=int, default=20)
    asked = parser.parse_args()
    folders = {"this": "", "other": asked.folder}
    with ExitStack() as stack:
        releases = [Release(name, folder, RUNNER, stack) for name, folder in folders.items()]
        for part in asked.only:
            parts[part](releases, asked.turns)


if __name__ == "__main__":
    main()
