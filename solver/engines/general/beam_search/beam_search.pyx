"""The best line of any game, with or without points, and the next look of a player who explores.

Beams of growing width (passes.pxi) each look for a better ending than the last has found, and drop the states that
cannot give one (general/bounds.pxi, ceilings.pxi). A beam that never had to drop any other proves its line best, or
that there is no look. One that guesses the unknown cards (guesses.pxi) proves what they cannot bring.
"""

from libc.stdlib cimport calloc

include "core/record.pxi"
include "core/shape.pxi"
include "core/game.pxi"
include "core/state.pxi"
include "core/state_records.pxi"
include "core/meter.pxi"
include "core/random.pxi"
include "core/buffer.pxi"
include "core/layer.pxi"
include "core/matching.pxi"
include "general/habits.pxi"
include "general/dealing.pxi"
include "general/steady_player.pxi"
include "nodes.pxi"
include "general/bounds.pxi"
include "guesses.pxi"
include "ceilings.pxi"
include "passes.pxi"
include "choosing.pxi"

# These affect only speed.
cdef enum:
    NARROWEST = 24
    NARROWEST_FOR_LOOKS = 512
    WIDTH_OF_GOOD_LINE = 256
    NARROWEST_FOR_POINTS = 1024
    BROADENING = 8
    WIDEST = 1 << 30
    COST_OF_TYPICAL_RUN = 200  # A beam values the points of a run of eight cards as so much.

# What a card on the table costs in a look. These were found by following whole games of TriPeaks.
cdef enum:
    CARD_COST = 10
    BURIED_COST = 2   # for each card that waits for it
    UNKNOWN_COST = 2  # and again if that one is unknown

cdef Step START = Step(NO_STEP, 0, NO_MOVE, 0, IN_TURN)


cdef void prepare_search(Search* s, const State* start) noexcept nogil:
    cdef const Tariff* tariff = &s.game.tariff
    cdef Slots waiting
    cdef int64_t typical_run = 0
    cdef int slot, i
    s.order = Order(s.game.shape.rules.when_stuck, True, s.game.bombs, -min(tariff.draw, tariff.stock_card, 0))
    for i in range(tariff.settled):
        s.order.longer_runs_pay &= tariff.run[i] <= tariff.run[i + 1]
    for i in range(8):
        typical_run += max(tariff.run[min(i, tariff.settled)], 0)
    s.point_unit = max(typical_run // COST_OF_TYPICAL_RUN, 1)
    s.first_draws_are_best = tariff.draw == -s.order.draw_cost and tariff.floor == INT32_MIN
    s.best, s.length, s.most_cards, s.least_stock = NO_MERIT, -1, 0 if s.must_clear else SLOTS, 0
    prepare_bounds(&s.bounds, &s.game)
    if s.game.is_scored:
        prepare_ceilings(&s.ceilings, &s.game, &s.guesses, s.unknown)
    for slot in range(s.game.shape.slots):
        waiting = waiting_for(&s.game, slot) & start.left
        if s.is_looking:
            i = CARD_COST + BURIED_COST * count_slots(waiting) + UNKNOWN_COST * count_slots(waiting & s.unknown)
        else:
            i = count_slots(waiting)
        set_weight(&s.bounds, slot, i)


cdef int find_line(Search* s, const State* start, size_t width, bint must_prove) except -1 nogil:
    """Says whether the states were enough."""
    consider_stopping(s, start, START)
    while not is_over(start) and not has_ended(s):
        begin_pass(s)
        add_to(s, layer_for(s, count_slots(start.left)), start, START)
        if run_pass(s, width) or not must_prove:
            break
        # The bound on points is too loose to gain from a second beam, unless any line to a target will do.
        width = WIDEST if s.game.is_scored and s.enough == UNBEATABLE else min(width * BROADENING, <size_t>WIDEST)
    return s.states_left >= 0 or s.best >= s.enough


cdef int find_looks(Search* s, const State* standing) except -1 nogil:
    """From each state of the standing line."""
    cdef size_t width = NARROWEST_FOR_LOOKS
    cdef bint is_whole = False
    cdef int kept
    while not (is_whole or s.looks.layer.count or s.states_left < 0):
        begin_pass(s)
        for kept in range(s.standing + 1):
            if not is_over(&standing[kept]):
                add_to(s, layer_for(s, count_slots(standing[kept].left)), &standing[kept], START)
        is_whole, width = run_pass(s, width), min(width * BROADENING, <size_t>WIDEST)
    return 0


cdef class Searcher:
    """Keeps its memory from one search to the next. One thread may use it at a time."""

    cdef Search* s
    cdef State start
    cdef object frame, rules

    def __cinit__(self):
        self.s = <Search*>calloc(1, sizeof(Search))
        if self.s == NULL:
            raise MemoryError()
        self.s.chooser.meter = &self.s.meter

    def __dealloc__(self):
        if self.s != NULL:
            free_buffers(&self.s.meter)
            free(self.s)

    def set_rules(self, frame, rules):
        if frame is not self.frame or rules is not self.rules:
            self.frame = self.rules = None
            read_game(&self.s.game, frame, rules)
            self.frame, self.rules = frame, rules

    @property
    def held_bytes(self):
        return self.s.meter.held

    cdef int _read(self, position, rewards, earned, allowance) except -1:
        """`position` is a record, or the Knowledge of one with unknown cards."""
        cdef Search* s = self.s
        if self.frame is None:
            raise ValueError("no rules have been set")
        read_tariff(&s.game, rewards)
        s.unknown = 0 if isinstance(position, bytes) else position.unknown
        if isinstance(position, bytes):
            read_known_state(&s.game, &self.start, position, earned)
        else:
            unknown = Unknown(s.unknown, position.stock_size, position.spare_size)
            read_state(&s.game, &self.start, position.record, unknown, earned)
        s.states_left, s.must_clear, s.is_looking, s.enough = allowance.states, False, False, UNBEATABLE
        memset(&s.guesses, 0, sizeof(Guesses))
        draw_on(&s.meter, allowance)
        return 0

    cdef _search(self, size_t width, allowance, bint must_prove=True):
        cdef Search* s = self.s
        cdef bint is_settled
        with nogil:
            is_settled = find_line(s, &self.start, width, must_prove)
        report_work(&s.meter)
        if not is_settled:
            raise allowance.exceeded("states")
        if s.length < 0:
            return None
        return (s.best >> POINT_BITS, SLOTS - (s.best & (POINT - 1)) // CARD, s.best & (CARD - 1)), s.line[:s.length]

    def best(self, position, bint must_clear, rewards, earned, allowance):
        """The points, the cards left and the stock left of the best line, and that line. None if none clears a table
        that it must."""
        self._read(position, rewards, earned, allowance)
        self.s.must_clear = must_clear
        prepare_search(self.s, &self.start)
        return self._search(NARROWEST if rewards is None else NARROWEST_FOR_POINTS, allowance)

    def good(self, position, rewards, earned, allowance):
        """The same of a good line, which one narrow beam finds."""
        self._read(position, rewards, earned, allowance)
        prepare_search(self.s, &self.start)
        return self._search(WIDTH_OF_GOOD_LINE, allowance, False)

    def line_to(self, position, int score, allowance):
        """A line to at least that score, or None."""
        self._read(position, None, None, allowance)
        prepare_search(self.s, &self.start)
        self.s.enough = (SLOTS - max(score, 0)) * CARD + max(-score, 0)
        aim_above(self.s, self.s.enough - 1)
        self.s.most_cards = max(score, 0)
        found = self._search(NARROWEST, allowance)
        return found and found[1]

    def line_worth(self, position, int64_t points, rewards, earned, allowance):
        """A line to at least so many points, or None."""
        self._read(position, rewards, earned, allowance)
        prepare_search(self.s, &self.start)
        self.s.enough, self.s.best = points * POINT, points * POINT - 1
        found = self._search(NARROWEST, allowance)
        return found and found[1]

    def could_reach(self, knowledge, bytes scarce, int64_t points, int cards, rewards, earned, allowance):
        """False is a proof that, whatever the unknown cards are, no line ends with more points, or with so many and at
        most so many cards. The `scarce` ranks are guessed no more often than they are unseen."""
        self._read(knowledge, rewards, earned, allowance)
        read_guesses(&self.s.guesses, knowledge.most_of_each_rank, scarce)
        prepare_search(self.s, &self.start)
        self.s.enough = points * POINT + (SLOTS - cards) * CARD
        aim_above(self.s, self.s.enough - 1)
        return self._search(NARROWEST, allowance) is not None

    def best_look(self, knowledge, allowance):
        """How many of the standing moves are kept, the line from there, and the steady player's chance of a win after
        it. None is a proof that there is no look."""
        cdef Search* s = self.s
        cdef State standing[LONGEST_GAME + 1]
        cdef Trial trial
        cdef const Candidate* best = trial.candidates
        cdef size_t filled
        self._read(knowledge, None, None, allowance)
        standing[0], s.standing, s.is_looking = self.start, 0, True
        for written in knowledge.line[:LONGEST_GAME]:
            standing[s.standing + 1] = standing[s.standing]
            s.standing += 1
            apply(&s.game, &standing[s.standing], move_written_as(&s.game, &standing[s.standing], written))
            standing[s.standing].points = s.standing
            if standing[s.standing].exposed & s.unknown or standing[s.standing].top == UNKNOWN:
                raise ValueError("an unknown card has been turned up")
        prepare_search(s, &self.start)
        s.best, s.enough = UNBEATABLE - 1, UNBEATABLE  # No ending is of interest.
        prepare_playouts(&trial.playout, &s.game, s.unknown, knowledge.unseen, self.rules.table.is_endless)
        trial.playout.game.shape.face_down = s.unknown  # The player remembers the others.
        trial.start, trial.standing = self.start, s.standing
        with nogil:
            find_looks(s, standing)
            filled = s.looks.layer.count
            if filled:
                choose_look(s, &trial)
                s.length = write_line(s, best.look.step, s.line)
            s.looks.layer.count = filled
            empty_nodes(&s.looks)
        report_work(&s.meter)
        if filled:
            return best.look.state.points, s.line[:s.length], best.wins / <double>trial.deals
        if s.states_left < 0:
            raise allowance.exceeded("states")
        return None
