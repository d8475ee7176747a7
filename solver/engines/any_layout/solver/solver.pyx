"""The solver for any layout that the tuned search does not take. It has three methods:

    circuit.pxi   whether a game with no stock can be won
    beams.pxi     the best result of anything, and its line
    lattice.pxi   best scores in bulk, where a layout has few tableaux

Work is counted in states, so that what is too hard is the same on every machine.
"""

from libc.stdint cimport int8_t, int16_t, int64_t
from libc.stdlib cimport calloc
from libc.string cimport memmove

include "common/record.pxi"
include "common/shape.pxi"
include "common/buffer.pxi"
include "layer.pxi"

cdef enum Aim:
    VERDICT
    SCORE
    WINNING_LINE  # any
    LINE          # to the best result, with the fewest draws

cdef struct Workspace:
    Shape shape
    Cover upside_down
    Deal deal
    Sieve sieve
    Layer layers[SLOTS + 2]
    Buffer trail   # for each state that a circuit's beam kept: its parent's place here, from 1, and its slot
    size_t steps
    int64_t work_left
    uint8_t line[SLOTS + LONGEST_STOCK]
    int length


cdef inline bint spend(Workspace* w, size_t states) noexcept nogil:
    w.work_left -= states
    return w.work_left >= 0


include "circuit.pxi"
include "beams.pxi"
include "lattice.pxi"


cdef int solve(Workspace* w, const uint8_t* record, Aim aim, int least_cards, bint settle) except -128 nogil:
    """The score; for a verdict, 0 or 1. With `settle`, a game whose work runs out gets the best found."""
    cdef Result best
    read_deal(&w.deal, &w.shape, record)
    cdef int outcome = LOST if least_cards else UNFIT if settle else find_circuit(w)
    if outcome == WON:
        return 0
    if outcome == UNDECIDED:
        return TOO_HARD
    if outcome == LOST and (aim == VERDICT or aim == WINNING_LINE):
        return 1
    if not best_result(w, &best, least_cards or <int>(outcome == LOST), aim) and not settle:
        return TOO_HARD
    if aim == VERDICT:
        return best.cards > 0
    return best.cards if best.cards else best.draws - w.deal.stock_size


cdef class Solver:
    """For one question or batch, on one thread. Its memory goes with it."""

    cdef Workspace* w

    def __cinit__(self, frame, rules):
        self.w = <Workspace*>calloc(1, sizeof(Workspace))
        if self.w == NULL:
            raise MemoryError()
        read_shape(&self.w.shape, frame, rules)
        memcpy(self.w.upside_down.above, self.w.shape.cover.beneath, sizeof(self.w.upside_down.above))
        memcpy(self.w.upside_down.beneath, self.w.shape.cover.above, sizeof(self.w.upside_down.above))
        complete_cover(&self.w.upside_down, self.w.shape.slots)

    def __dealloc__(self):
        cdef int i
        if self.w != NULL:
            for i in range(SLOTS + 2):
                free(self.w.layers[i].states.start)
            free(self.w.sieve.index.start)
            free(self.w.sieve.merits.start)
            free(self.w.trail.start)
            free(self.w)

    cdef int _solve(self, bytes record, Aim aim, int least_cards, bint settle, int64_t most_work) except -128:
        cdef const uint8_t* ranks = one_record_of(record, self.w.shape.record_size)
        cdef int score
        self.w.work_left = most_work
        with nogil:
            score = solve(self.w, ranks, aim, least_cards, settle)
        return score

    @property
    def work_left(self):
        """Of what the last call was given."""
        return self.w.work_left

    def score(self, bytes record, bint verdict_only, int64_t most_work):
        return self._solve(record, VERDICT if verdict_only else SCORE, 0, False, most_work)

    def best_found(self, bytes record, int least_cards, int64_t most_work):
        """The best score that so much work finds, given that at least so many cards must stay."""
        return self._solve(record, SCORE, least_cards, True, most_work)

    def line(self, bytes record, score, int64_t most_work):
        """A line to that score, or with None to any win. None if that is too hard."""
        cdef Aim aim = WINNING_LINE if score is None else LINE
        if self._solve(record, aim, max(score or 0, 0), False, most_work) == TOO_HARD:
            return None
        return self.w.line[:self.w.length]


cdef class Sweeper:
    """A layout's lattice. Threads may share it."""

    cdef Lattice lattice
    cdef Shape shape
    cdef readonly bint is_small

    def __cinit__(self, frame, rules):
        read_shape(&self.shape, frame, rules)
        with nogil:
            self.is_small = (
                self.shape.stock_room <= MOST_LATTICE_STOCK
                and list_points(&self.lattice, &self.shape, self.shape.slots - 1, 0, 0)
            )
            if self.is_small:
                list_edges(&self.lattice, &self.shape)

    def __dealloc__(self):
        free(self.lattice.points.start)
        free(self.lattice.departures.start)
        free(self.lattice.arrival_slots.start)

    def scores(self, bytes records):
        cdef size_t count = count_records_of(records, self.shape.record_size)
        cdef const uint8_t* ranks = records
        scores = bytearray(count)
        cdef int8_t* score = <int8_t*><char*>scores
        if not self.is_small:
            raise ValueError("this layout has too many tableaux")
        with nogil:
            sweep_records(&self.lattice, &self.shape, ranks, count, score)
        return bytes(scores)
