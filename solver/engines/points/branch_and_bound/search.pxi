# One pass of the search: every start of a turn, fullest tableau first, and from each every run that could still beat
# the best line so far.
#
# Needs longest_runs.pxi, tariff.pxi, turns.pxi and repeats.pxi.

from libc.stdint cimport INT64_MIN

cdef extern from *:
    int leading_zeros "__builtin_clzll"(uint64_t bits) nogil

# A merit orders the endings of lines: by points, then by fewer cards left, then on a win by more stock left.
ctypedef int64_t Merit

cdef enum:
    CARD = 1 << 7    # of merit
    POINT = 1 << 14
    TURNS = LONGEST_STOCK + 1
    STEP_WORK = 12
    START_WORK = 60
    REPEAT_WORK = 40
    STEPS_BEFORE_REPEATS = 24  # Nearly all runs end sooner, and are cheaper to search than to look up.

cdef Merit NO_MERIT = INT64_MIN // 2

cdef struct Search:
    Meter meter
    Shape shape
    Tariff tariff
    LongestRuns longest
    Starts starts
    Repeats repeats
    Buffer promise  # of the starts that a beam chooses among

    # The question.
    Deal deal
    bint must_clear
    int least_cards  # that any line leaves
    int earliest_win
    bint is_bounded  # by the longest runs
    int64_t states_left
    int32_t card_points[SLOTS]
    uint64_t takers[RANKS]  # bit k: the card of turn k + 1 takes that rank
    Merit hopes[TURNS + 1]  # the most that an ending in that turn or a later one adds to a line's points

    # The run that is being followed.
    uint32_t start
    int turn
    int steps
    int64_t points_to_go_on  # Only a bound of at least this much could beat the best line.
    int64_t points_to_draw   # the same, from the next turn
    uint8_t run[SLOTS]

    Merit best
    int length  # of the best line, or -1 if none has beaten the merit that was given
    uint8_t line[SLOTS + LONGEST_STOCK]


cdef inline Merit merit_of(int64_t points, int cards, int stock) noexcept nogil:
    return points * POINT + (SLOTS - cards) * CARD + stock


cdef inline Merit ending_merit(const Search* s, int cards, int turn) noexcept nogil:
    """What stopping in that turn adds to the points for cards."""
    cdef int stock = 0 if cards else s.deal.stock_size - turn
    cdef int64_t for_win = 0 if cards else s.tariff.win + s.tariff.stock_card * stock
    return NO_MERIT if cards and s.must_clear else merit_of(s.tariff.draw * turn + for_win, cards, stock)


cdef inline int64_t points_to_beat(const Search* s, int turn) noexcept nogil:
    return ((s.best - s.hopes[turn]) >> 14) + 1 if s.hopes[turn] != NO_MERIT else -NO_MERIT


cdef inline void enter_turn(Search* s, int turn) noexcept nogil:
    s.turn, s.points_to_go_on, s.points_to_draw = turn, points_to_beat(s, turn), points_to_beat(s, turn + 1)


cdef inline int peaks_cleared(const Search* s, Slots left) noexcept nogil:
    return count_slots(s.tariff.peak_slots & ~left)


cdef int write_line(Search* s, uint32_t number, int turn, const uint8_t* run, Slots left) noexcept nogil:
    """The moves to a start, the draws from there to `turn`, and the run that leaves `left`. Returns their count."""
    cdef const Start* start = start_at(&s.starts, number)
    cdef int length = 0, draws = 0, cards = count_slots(s.deal.left ^ left)
    if number != NO_START:
        draws, cards = turn - start.turn + 1, count_slots(start.tableau.left ^ left)
        length = write_line(
            s, start.parent, start.turn - 1, <uint8_t*>s.starts.runs.start + start.run, start.tableau.left
        )
    memset(s.line + length, STOCK_MOVE, draws)
    memcpy(s.line + length + draws, run, cards)
    return length + draws + cards


cdef inline void consider_stopping(Search* s, Slots left, int64_t points, int turn) noexcept nogil:
    cdef Merit merit = (points + s.tariff.peaks[peaks_cleared(s, left)]) * POINT
    cdef Merit ending = ending_merit(s, count_slots(left), turn)
    if merit + ending > s.best and ending != NO_MERIT:
        s.best, s.length = merit + ending, write_line(s, s.start, turn, s.run, left)
        enter_turn(s, s.turn)


cdef inline int64_t ceiling_of(const Search* s, const Tableau* at) noexcept nogil:
    """The most points that a line from here could have, apart from those for runs that are not over."""
    return <int64_t>at.points + at.spare + s.tariff.most_for_peaks[peaks_cleared(s, at.left)]


cdef inline const uint8_t* lengths_at(const Search* s, const Tableau* at) noexcept nogil:
    return <const uint8_t*>(<const Lengths*>s.longest.table.start + at.cell)


cdef inline int64_t most_for_later_runs(const Search* s, int longest, int cards, int turns) noexcept nogil:
    return min(<int64_t>s.tariff.most_for_runs[longest][cards], <int64_t>turns * s.tariff.most_for_run[longest])


cdef inline int arrive(Search* s, const Tableau* at, int top, int run, int played) except -1 nogil:
    """Goes on from the middle of a run of `run` cards, of which the search has `played` some or all."""
    cdef int cards = count_slots(at.left) - s.least_cards, turns = s.deal.stock_size - s.turn
    cdef int longest = cards, more = cards
    if s.is_bounded:
        longest, more = lengths_at(s, at)[LATER], min(lengths_at(s, at)[top] - 1, cards)
    cdef int64_t ceiling = ceiling_of(s, at)
    cdef int64_t ending_now = ceiling + s.tariff.run[run] + most_for_later_runs(s, longest, cards, turns)
    if ending_now >= s.points_to_go_on:
        consider_stopping(s, at.left, at.points + s.tariff.run[run], s.turn)
        if ending_now >= s.points_to_draw and turns and at.left:
            end_run(s, at, top, run)
    while more > 0:
        if ceiling + s.tariff.run[run + more] + most_for_later_runs(s, longest, cards - more, turns) >= s.points_to_go_on:
            return go_on(s, at, top, run, played) if at.exposed & s.deal.fitting[top] else 0
        more -= 1
    return 0


cdef inline int end_run(Search* s, const Tableau* at, int top, int run) except -1 nogil:
    cdef Tableau ended = at[0]
    cdef bint when_stuck = s.shape.rules.when_stuck
    ended.points += s.tariff.run[run]
    if not (when_stuck and at.exposed & s.deal.fitting[top]):
        s.states_left -= add_start(&s.meter, &s.starts, &ended, s.turn + 1, not when_stuck, s.start, s.run)
    return 0


cdef inline int play(Search* s, const Tableau* at, int slot, int run, int played) except -1 nogil:
    cdef Tableau after
    after.left = at.left ^ only(slot)
    after.exposed = at.exposed ^ only(slot) | uncovered_by(&s.shape.cover, slot, after.left)
    after.cell = at.cell - s.longest.strides[slot]
    after.points, after.spare = at.points + s.card_points[slot], at.spare - max(s.card_points[slot], 0)
    s.run[played] = slot
    s.steps += 1
    s.meter.unreported += STEP_WORK
    return arrive(s, &after, s.deal.ranks[slot], run + 1, played + 1)


cdef int go_on(Search* s, const Tableau* at, int top, int run, int played) except -1 nogil:
    cdef Slots plays = at.exposed & s.deal.fitting[top]
    if s.steps > STEPS_BEFORE_REPEATS:
        spend(&s.meter, REPEAT_WORK)
        if s.states_left < 0 or is_repeat(&s.meter, &s.repeats, at.left, top << 16 | run << 8 | s.turn, at.points):
            return 0
        s.states_left -= 1
    while plays:
        play(s, at, lowest_slot(plays), run, played)
        plays &= plays - 1
    return 0


cdef inline uint64_t turns_to_play_in(const Search* s, const Start* start) noexcept nogil:
    """As `takers` has them. Under when-stuck that is the first turn whose card takes any, or else the last."""
    cdef uint64_t turns = (~0ULL << (start.turn - 1)) & (~0ULL >> (64 - s.deal.stock_size))
    if s.shape.rules.when_stuck:
        while turns & (turns - 1) and not start.tableau.exposed & s.deal.fitting[s.deal.stock[lowest_slot(turns)]]:
            turns &= turns - 1
        turns &= -turns
    return turns


cdef int play_from(Search* s, uint32_t number) except -1 nogil:
    cdef Start start = start_at(&s.starts, number)[0]  # Adding starts may move them.
    cdef uint64_t turns = turns_to_play_in(s, &start), takers
    cdef Slots exposed = start.tableau.exposed
    cdef int slot
    # A run is best played in the first turn that can take it, unless it wins and a later win earns more.
    cdef bint later_wins_pay = s.tariff.draw > s.tariff.stock_card
    spend(&s.meter, START_WORK)
    s.start = number
    if s.tariff.draw > 0:
        consider_stopping(s, start.tableau.left, start.tableau.points, 64 - leading_zeros(turns))
    while exposed:
        slot = lowest_slot(exposed)
        exposed &= exposed - 1
        takers = turns & s.takers[s.deal.ranks[slot]]
        while takers:
            enter_turn(s, lowest_slot(takers) + 1)
            s.steps = 0
            play(s, &start.tableau, slot, 0, 0)
            takers = takers & (takers - 1) if later_wins_pay else 0
    return 0


cdef inline int64_t bound_of(const Search* s, const Start* start) noexcept nogil:
    cdef int cards = count_slots(start.tableau.left) - s.least_cards
    cdef int longest = lengths_at(s, &start.tableau)[LATER] if s.is_bounded else cards
    return ceiling_of(s, &start.tableau) + most_for_later_runs(s, longest, cards, s.deal.stock_size - start.turn + 1)


cdef inline bint is_worth_playing(const Search* s, const Start* start) noexcept nogil:
    return not start.is_beaten and bound_of(s, start) >= points_to_beat(s, start.turn)
