# The exact value of each move when little is left: an expectimax over every card that can turn up.
#
# To the player, cards that lie face down and those of the stock are one pool. So a state is the tableau, the ranks
# turned up on it, the waste's top, the size of the stock, and what is left in the pool.

cdef enum:
    MOST_HIDDEN = 14  # four bits each, beside the stock's size

cdef struct Value:  # each under the play that is best for it
    float chance
    float cards_left

cdef struct State:
    Slots left
    uint64_t pool    # four bits for each rank; those of NO_CARD hold the waste's top
    uint64_t turned  # the stock's size, and then four bits for each slot that was hidden

cdef struct Known:
    State state
    Value value

cdef struct Endgame:
    const View* view
    int shifts[SLOTS]  # into `turned`, for each slot that was hidden
    Known* table       # a state with no cards left is an unused place
    size_t places
    long work_left


cdef inline Value better_of(Value a, Value b) noexcept nogil:
    a.chance, a.cards_left = max(a.chance, b.chance), min(a.cards_left, b.cards_left)
    return a


cdef inline int rank_at(const Endgame* game, const State* state, int slot) noexcept nogil:
    return state.turned >> game.shifts[slot] & 15 if game.view.hidden & only(slot) else game.view.ranks[slot]


cdef Value after_turning(Endgame* game, State state, Slots slots) noexcept nogil:
    """The mean over the ranks of those slots, or with none, over that of the next stock card."""
    cdef Value mean, value
    cdef State turned
    cdef Slots others = slots & (slots - 1)
    cdef int rank, cards, total = 0
    mean.chance = mean.cards_left = 0
    for rank in range(ACE, RANKS):
        cards = state.pool >> 4 * rank & 15
        if cards:
            turned = state
            turned.pool -= 1ULL << 4 * rank
            if slots:
                turned.turned |= <uint64_t>rank << game.shifts[lowest_slot(slots)]
            else:
                turned.pool |= rank
                turned.turned -= 1
            value = after_turning(game, turned, others) if others else value_of(game, turned)
            mean.chance += cards * value.chance
            mean.cards_left += cards * value.cards_left
            total += cards
    mean.chance /= total
    mean.cards_left /= total
    return mean


cdef Value after_play(Endgame* game, State state, int slot) noexcept nogil:
    state.pool = state.pool & ~15ULL | rank_at(game, &state, slot)
    state.left ^= only(slot)
    if game.view.hidden & only(slot):
        state.turned &= ~(15ULL << game.shifts[slot])
    cdef Slots turning = uncovered_by(&game.view.shape.cover, slot, state.left) & game.view.hidden
    return after_turning(game, state, turning) if turning else value_of(game, state)


cdef Value value_of(Endgame* game, State state) noexcept nogil:
    """With NO_CARD on the waste nothing fits, so that is the value of drawing."""
    cdef Value best
    best.chance, best.cards_left = state.left == 0, count_slots(state.left)
    if not state.left or game.work_left < 0:
        return best
    cdef Slots exposed = exposed_in(&game.view.shape, state.left), playable = 0
    cdef int top = state.pool & 15, slot
    while exposed:
        slot = lowest_slot(exposed)
        exposed &= exposed - 1
        playable |= <Slots>(game.view.shape.takes[top] >> rank_at(game, &state, slot) & 1) << slot
    if not playable:
        state.pool &= ~15ULL
        if not state.turned & 0xFF:
            return best
    cdef uint64_t mixed = (state.left * 0x9E3779B97F4A7C15ULL ^ state.pool) * 0xD6E8FEB86659FD93ULL + state.turned
    cdef size_t place = ((mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 32) % game.places
    while game.table[place].state.left:
        if memcmp(&game.table[place].state, &state, sizeof(State)) == 0:
            return game.table[place].value
        place = place + 1 if place + 1 < game.places else 0
    game.table[place].state = state
    game.work_left -= 1
    if not playable:
        best = after_turning(game, state, 0)
    elif not game.view.shape.rules.when_stuck:
        best = after_draw(game, state)
    while playable:
        best = better_of(best, after_play(game, state, lowest_slot(playable)))
        playable &= playable - 1
    game.table[place].value = best
    return best


cdef inline Value after_draw(Endgame* game, State state) noexcept nogil:
    state.pool &= ~15ULL
    return value_of(game, state)


cdef int value_exactly(const View* view, long most_states, Value* values) except -1 nogil:
    """Says whether that many states were enough."""
    cdef Endgame game
    cdef State state
    cdef int slot, rank, i
    if count_slots(view.hidden) > MOST_HIDDEN:
        return False
    game.view, game.work_left, game.places = view, most_states, most_states * 3 // 2 + 2
    game.table = <Known*>calloc(game.places, sizeof(Known))
    if game.table == NULL:
        with gil:
            raise MemoryError()
    for slot in range(SLOTS):
        game.shifts[slot] = 8 + 4 * count_slots(view.hidden & (only(slot) - 1))
    state.left, state.pool, state.turned = view.left, view.top, view.stock
    for rank in range(ACE, RANKS):
        state.pool |= <uint64_t>view.unseen[rank] << 4 * rank
    for i in range(view.move_count):
        values[i] = after_draw(&game, state) if view.moves[i] == STOCK_MOVE else after_play(&game, state, view.moves[i])
    free(game.table)
    return game.work_left >= 0
