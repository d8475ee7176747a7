"""No question outgrows its allowance, on any layout up to the limits."""

import multiprocessing
import resource
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import cycle

import pytest

from caddie.solver import TooHardError, hint, peek, rate, read_game, review, run_batch, solve, verify
from caddie.solver.batch.plans import read_plan
from caddie.solver.batch.results import json_rows
from caddie.solver.batch.shards import solve_shard
from caddie.solver.engines.allowance import HINT_WORK, MILLISECOND, Allowance, LimitError
from caddie.solver.engines.tuned.any_layout import engine as any_layout
from caddie.solver.engines.view import View
from caddie.solver.machine import MEGABYTE
from caddie.worker.codec import pack_results, unpack_results
from caddie.worker.formats import FORMAT
from tests.support.builds import POOLS
from tests.support.costly import ENDLESS_QUESTION, SIXTEEN_COLUMNS, UNCOVERED, large_game

QUESTIONS = [solve, peek, verify, rate, review, partial(review, fair=True), hint, partial(hint, effort="deep")]
QUESTIONS += [partial(each, goal="winning-points", scoring="microsoft") for each in (solve, peek)]
WORK, MEMORY = 60 * MILLISECOND, 8 * MEGABYTE
LAST_STEP = 15 * MILLISECOND  # A kernel finishes the step that it is in.
UNCOUNTED = 20 * MEGABYTE  # for Python's objects, a lattice, the columns' searcher and what the allocator keeps


def ask_everything(seeds, work, memory):
    """Runs in a process of its own, whose peak the operating system knows."""
    hint(read_game(2, layout="3x3"))
    before, spent, limits = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, [], set()
    for game in map(large_game, seeds):
        for question in QUESTIONS:
            allowance = Allowance(work=work, memory=memory)
            try:
                with allowance.in_force():
                    question(game)
                limits.add(None)
            except LimitError as error:
                limits.add(error.limit)
            spent.append(allowance.spent)
            for pool in POOLS:
                pool.idle.clear()
            any_layout._sweeper.cache_clear()
    return max(spent), 1024 * (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before), limits


@pytest.mark.processes
@pytest.mark.parametrize(
    ("seeds", "work", "memory"),
    [
        (range(24), WORK, MEMORY),
        pytest.param(range(100, 300), 20 * WORK, 8 * MEMORY, marks=pytest.mark.soak),
    ],
)
def test_every_question_keeps_to_its_work_and_its_memory(seeds, work, memory):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        most_work, most_bytes, limits = process.submit(ask_everything, seeds, work, memory).result()
    assert limits >= {None, "work", "memory"}
    assert most_work <= work + LAST_STEP
    assert most_bytes <= memory + UNCOUNTED


@pytest.mark.parametrize(
    ("effort", "count"), [("fast", 60), ("normal", 30), pytest.param("deep", 3, marks=pytest.mark.drill)]
)
def test_a_hint_on_any_layout_fits_the_work_of_its_effort(effort, count):
    games = [
        read_game(1, rules="golf-b", layout=UNCOVERED),
        read_game(2, rules="golf-c"),
        *map(large_game, range(count)),
    ]
    for game, scoring in zip(games, cycle(["microsoft", None, None])):
        if (view := View.of(game.position, game.rules)).stock or view.hidden:
            with Allowance(work=HINT_WORK[effort]).in_force():
                assert len(hint(game, effort, scoring=scoring).options) == len(game.legal_moves())


def test_the_work_counted_does_not_depend_on_what_came_before():
    def spent():
        with (allowance := Allowance()).in_force():
            rate(read_game(3, layout="8x5"))
        return allowance.spent

    first = spent()
    with suppress(TooHardError), Allowance(work=WORK).in_force():
        solve(read_game(1, **ENDLESS_QUESTION))
    solve(read_game(2, rules="tripeaks"))
    assert spent() == pytest.approx(first, rel=0.001)


@pytest.mark.parametrize("question", [solve, verify, partial(hint, effort="deep")])
def test_a_checkpoint_stops_a_search(question):
    calls = []

    def stop_at_the_third():
        calls.append(allowance.spent)
        if len(calls) == 3:
            raise KeyboardInterrupt

    allowance = Allowance(checkpoint=stop_at_the_third)
    with pytest.raises(KeyboardInterrupt), allowance.in_force():
        question(read_game(1, **ENDLESS_QUESTION))
    assert calls[-1] < 250 * MILLISECOND
    assert solve(read_game(2, layout="8x5")).solution


def test_a_hint_that_is_too_hard_costs_its_row_alone():
    hard = {"rules": "golf-c", "layout": SIXTEEN_COLUMNS | {"stock": 0}}
    position = read_game(1, **hard).position.to_json()
    deals = [{"deal": 2}, {"position": position, **hard}, {"deal": 3}]
    batch = run_batch(deals=deals, include="hint,rules", effort="fast", max_states=1000)
    assert [bool(row["best_move"]) for row in batch.rows] == [True, False, True]
    assert batch.rows[1]["error"].startswith("too_hard: This takes more than 1,000 states.")
    assert (batch.rows[1]["rules"], batch.summary["too_hard"], batch.summary["deals"]) == ("golf-c", 1, 3)


def test_a_stored_row_says_that_it_ran_out_of_memory():
    plan = read_plan({"range": {"first": 1, "count": 1}, **ENDLESS_QUESTION})
    stored = pack_results(solve_shard(plan, 0, 1, memory=3 * MEGABYTE))
    [row] = json_rows(plan, unpack_results(plan, stored, FORMAT), 0, slice(None))
    assert (row["solvable"], "memory" in row["error"]) == (None, True)
