import threading
from contextlib import ExitStack, suppress

import pytest

from caddie.api.capacity import Capacity
from caddie.api.errors import ProblemError
from caddie.api.lines import Line
from caddie.solver.machine import MEGABYTE
from tests.support.services import eventually


def test_a_caller_leaves_places_for_others():
    line, taken = Line(places=8), {}
    with ExitStack() as stack:
        for caller in "abcd":
            with suppress(ProblemError):
                for taken[caller] in range(100):
                    stack.enter_context(line.turn(caller))
    assert taken == {"a": 8, "b": 4, "c": 2, "d": 1}
    with line.turn("a"):
        assert line._places == {"a": 1}


def test_callers_take_turns():
    line, served, threads = Line(places=10, slots=1, patience=90), [], []

    def wait(caller):
        with line.turn(caller):
            served.append(caller)

    with line.turn("a"):
        for caller in "aaabbc":
            threads.append(threading.Thread(target=wait, args=[caller]))
            threads[-1].start()
            eventually(lambda: line._places.total() == 1 + len(threads))
    for thread in threads:
        thread.join()
    assert "".join(served) == "bcabaa"


def test_one_who_gives_up_waiting_takes_no_slot_along():
    line = Line(places=2, slots=1, patience=0)
    with line.turn("a"), pytest.raises(ProblemError, match="busy"), line.turn("b"):
        pass
    with line.turn("b"), pytest.raises(ZeroDivisionError), line.turn("c", lambda: 1 / 0):
        pass
    assert (line._free_slots, line._places.total(), line._waiting) == (1, 0, {})


@pytest.mark.parametrize("slots", [1, 2, 8])
@pytest.mark.parametrize("megabytes", [264, 500, 900, 1700, 20_000])
def test_all_slots_together_fit_the_memory(slots, megabytes):
    largest = {kind.line: kind.memory for kind in Capacity(slots, megabytes * MEGABYTE)._kinds.values()}
    assert sum(line._free_slots * memory for line, memory in largest.items()) <= megabytes * MEGABYTE + 1
