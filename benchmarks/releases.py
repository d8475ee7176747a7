"""This release against another, on one core: python -m benchmarks.releases FOLDER"""

import argparse
from collections import defaultdict
from contextlib import ExitStack
from statistics import median, quantiles

from .common import Release, report

TURNS = 40
# The flags of each kind of row, and the deals in one of its turns.
ROWS = {
    "score": ("", 4000),
    "verdict": ("--goal verdict", 4000),
    "solution": ("--include solution", 1000),
    "verify": ("--verify 1", 600),
    "rating": ("--include rating", 600),
}

# It uses only the command, so that any release can run it. The imports are paid for once.
BATCHER = """
import contextlib, json, os, sys, time
from caddie.cli.main import main
for line in sys.stdin:
    sys.argv, started = ["caddie", *json.loads(line)], time.process_time()
    with open(os.devnull, "w") as nowhere, contextlib.redirect_stdout(nowhere), contextlib.redirect_stderr(nowhere):
        try:
            main()
        except SystemExit as end:
            assert not end.code
    print(time.process_time() - started, flush=True)
"""


def ratio(ours: list[float], theirs: list[float]) -> str:
    low, middle, high = quantiles([one / other for one, other in zip(ours, theirs, strict=True)])
    return f"{middle:.2f} (quartiles {low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    seconds: dict[tuple[str, str], list[float]] = defaultdict(list)
    with ExitStack() as stack:
        folders = {"this": "", "other": parser.parse_args().folder}
        releases = [Release(name, folder, BATCHER, stack) for name, folder in folders.items()]
        for turn in range(TURNS + 1):
            for kind, (flags, count) in ROWS.items():
                command = f"batch --threads 1 --first {1 + 4000 * turn} --count {count} {flags}".split()
                for release in releases if turn % 2 else releases[::-1]:
                    spent = release.ask(command) / count
                    seconds[release.name, kind] += [spent] if turn else []  # the first turn warms up
    for kind in ROWS:
        ours, theirs = seconds["this", kind], seconds["other", kind]
        report(f"A row with its {kind}", f"{1e6 * median(ours):.0f} us, times as fast: {ratio(theirs, ours)}")


if __name__ == "__main__":
    main()
