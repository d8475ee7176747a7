# The exact value of each move when little is left: an expectimax over every card that can turn up.
#
# Each part of a value is that of the play which is best for it. Under a scoring, the part that is to be least is not
# the cards left, but the points still to come, negated. A player may then stop where going on would cost points.
#
# Needs core/meter.pxi, core/state.pxi and view.pxi.

from libc.stdlib cimport calloc, free

cdef enum:
    MOST_HIDDEN = 14  # four bits each, beside the stock's size
    DRAWING = UNKNOWN  # in place of the top, for the value of a draw
    PLAIN_WORDS = 3
    COUNTER_WORDS = 3  # the last of a state's key
    MOST_WORDS = PLAIN_WORDS + COUNTER_WORDS + 1  # with one for a scoring

cdef enum:
    VISIT_WORK = 40  # each time that a state is reached
    SLOT_WORK = 2    # and for each of its cards
    STATE_WORK = 100  # the first time
    MISS_WORK = 60   # for a look into a table of over so many places
    CACHED_PLACES = 1 << 18

cdef struct Outlook:
    float chance
    float cost

cdef struct Known:  # It is cut short after the words that its game uses.
    Outlook value
    uint64_t words[MOST_WORDS]  # The first is the tableau, so it is 0 in an unused place.

cdef struct Endgame:
    Meter* meter
    View* view
    uint64_t pool    # the unseen cards, counted as a hand is
    uint64_t turned  # after a byte for the stock's size, four bits for each slot that was hidden
    int shifts[SLOTS]  # into `turned`
    char* table
    size_t places
    int words
    long states_left
    int64_t work_left


cdef void prepare_endgame(Endgame* e, Meter* meter, View* view) noexcept:
    cdef int slot, rank
    e.meter, e.view, e.pool, e.turned = meter, view, 0, 0
    e.words = PLAIN_WORDS + (0 if view.game.is_plain else COUNTER_WORDS) + view.game.is_scored
    for slot in range(SLOTS):
        e.shifts[slot] = 8 + RANK_BITS * count_slots(view.hidden & (only(slot) - 1))
    for rank in range(ACE, RANKS):
        e.pool += view.unseen[rank] * one_held(rank)


cdef inline int use_work(Endgame* e, int work) except -1 nogil:
    e.work_left -= work
    return spend(e.meter, work)


cdef inline bint has_given_up(const Endgame* e) noexcept nogil:
    return e.states_left < 0 or e.work_left < 0


cdef inline void keep_better(Outlook* best, Outlook value) noexcept nogil:
    best.chance, best.cost = max(best.chance, value.chance), min(best.cost, value.cost)


cdef inline void toggle_turned(Endgame* e, int slot, int rank) noexcept nogil:
    toggle_card(&e.view.game, slot, rank)
    e.turned ^= <uint64_t>rank << e.shifts[slot]


cdef int after_turning(Endgame* e, const State* state, Slots slots, Outlook* result) except -1 nogil:
    """The mean over the ranks of those slots, or with none, over that of the card that has just been drawn."""
    cdef Outlook mean = Outlook(0, 0), value
    cdef State turned = state[0]
    cdef Slots others = slots & (slots - 1)
    cdef uint64_t pool = e.pool
    cdef int rank, cards, total = 0
    for rank in range(ACE, RANKS):
        cards = held_of(pool, rank)
        if cards and not has_given_up(e):
            e.pool = pool if e.view.is_endless else pool - one_held(rank)
            if not slots:
                turned.top = rank
                value_of(e, &turned, &value)
            else:
                toggle_turned(e, lowest_slot(slots), rank)
                if others:
                    after_turning(e, state, others, &value)
                else:
                    value_of(e, state, &value)
                toggle_turned(e, lowest_slot(slots), rank)
            mean.chance += cards * value.chance
            mean.cost += cards * value.cost
            total += cards
    e.pool = pool
    result.chance, result.cost = mean.chance / max(total, 1), mean.cost / max(total, 1)
    return 0


cdef int after_move(Endgame* e, const State* before, int move, Outlook* result) except -1 nogil:
    cdef State state = before[0]
    if move == STOCK_MOVE:  # Every top has the same draw, so its value is kept under one of its own.
        state.top, state.streak = DRAWING, 0
        return value_of(e, &state, result)
    apply(&e.view.game, &state, move)
    cdef uint64_t turned = e.turned
    cdef Slots gone = before.exposed & ~state.left & e.view.hidden
    cdef Slots turning = state.exposed & ~before.exposed & e.view.hidden
    while gone:
        e.turned &= ~(15ULL << e.shifts[lowest_slot(gone)])
        gone &= gone - 1
    if turning and not state.has_exploded:
        after_turning(e, &state, turning, result)
    else:
        value_of(e, &state, result)
    result.cost -= state.points - before.points
    e.turned = turned
    return 0


cdef inline Known* look_up(Endgame* e, const State* state, int top, bint* is_new) noexcept nogil:
    cdef uint64_t words[MOST_WORDS]
    cdef const Game* game = &e.view.game
    cdef uint64_t differences
    cdef Known* known
    cdef State counted
    cdef Key key
    cdef int i
    words[0], words[1], words[2] = state.left, e.pool | top, e.turned | stock_left(state)
    cdef uint64_t mixed = (words[0] * 0x9E3779B97F4A7C15ULL ^ words[1]) * 0xD6E8FEB86659FD93ULL + words[2]
    if not game.is_plain:
        counted = state[0]
        counted.top, counted.streak = top, 0 if top == DRAWING else state.streak
        key = key_of(&counted)
        for i in range(COUNTER_WORDS):
            words[PLAIN_WORDS + i] = key.words[KEY_WORDS - COUNTER_WORDS + i]
            mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL + words[PLAIN_WORDS + i]
    if game.is_scored:  # The total matters only beside a floor.
        words[e.words - 1] = 0 if top == DRAWING else state.run
        words[e.words - 1] |= 0 if game.tariff.floor == INT32_MIN else <uint64_t>state.points << 8
        mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL + words[e.words - 1]
    cdef size_t place = ((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 32) % e.places
    while True:
        known = <Known*>(e.table + place * size_of_known(e))
        is_new[0] = known.words[0] == 0
        if is_new[0]:
            memcpy(known.words, words, e.words * sizeof(uint64_t))
            return known
        differences = known.words[0] ^ words[0] | known.words[1] ^ words[1] | known.words[2] ^ words[2]
        for i in range(PLAIN_WORDS, e.words):
            differences |= known.words[i] ^ words[i]
        if not differences:
            return known
        place = place + 1 if place + 1 < e.places else 0


cdef inline size_t size_of_known(const Endgame* e) noexcept nogil:
    return sizeof(Outlook) + e.words * sizeof(uint64_t)


cdef int value_of(Endgame* e, const State* state, Outlook* best) except -1 nogil:
    cdef Outlook value
    cdef State drawn
    cdef bint is_new, is_scored = e.view.game.is_scored
    cdef Outlook stopped = Outlook(state.left == 0, 0 if is_scored else count_slots(state.left))
    best[0] = stopped
    use_work(e, VISIT_WORK + SLOT_WORK * count_slots(state.left))
    if is_over(state) or has_given_up(e):
        return 0
    cdef Moves moves = legal_moves(&e.view.game, state)
    cdef int top = state.top, move
    if top == DRAWING or not (moves.matches or moves.taps or moves.hand):
        top = DRAWING
        if not moves.may_draw:
            return 0
    elif not (moves.matches or moves.taps):  # No move that is left depends on the top.
        top = NO_CARD
    use_work(e, MISS_WORK * (e.places > CACHED_PLACES))
    cdef Known* known = look_up(e, state, top, &is_new)
    if is_new:
        e.states_left -= 1
        use_work(e, STATE_WORK)
        if top == DRAWING:
            drawn = state[0]
            apply(&e.view.game, &drawn, STOCK_MOVE)
            after_turning(e, &drawn, 0, best)
            best.cost -= drawn.points - state.points
        move = NO_MOVE if top == DRAWING else take_move(&moves)
        while move != NO_MOVE and (best.cost or is_scored):  # No move can beat a sure win, unless in points.
            after_move(e, state, move, &value)
            keep_better(best, value)
            move = take_move(&moves)
        known.value = best[0]
    best[0] = known.value
    if state.top != DRAWING:  # That draw has been chosen already.
        keep_better(best, stopped)
    return 0


cdef int value_exactly(Endgame* e, Outlook* values) except -1 nogil:
    """Says whether its states and its work were enough."""
    cdef int i
    e.places = e.states_left * 3 // 2 + 2
    ask_for_bytes(e.meter, e.places * size_of_known(e))
    e.table = <char*>calloc(e.places * size_of_known(e) + sizeof(Known), 1)
    if e.table == NULL:
        out_of_memory(e.meter)
    try:
        for i in range(e.view.move_count):
            after_move(e, &e.view.start, e.view.moves[i], &values[i])
    finally:
        free(e.table)
    return not has_given_up(e)
