# A game in play, and the one way to make a move. Whatever is not tuned knows the rules only through this file.
#
# A move is a slot to match or to tap, STOCK_MOVE, or HAND_MOVE and the rank of a held card.
#
# Needs core/record.pxi, core/shape.pxi and core/game.pxi.

from libc.stdint cimport uint16_t
from libc.string cimport memcpy

cdef enum:
    HAND_MOVE = 128
    NO_MOVE = 254
    KEY_WORDS = 6

cdef struct State:
    # These are its key. Two states with one key, queue and run have the same future.
    Slots left
    uint64_t stacked  # the reserve's cards that rewards put on top of the stock
    uint64_t firsts   # the next card of each such reward. The latest reward's is the highest.
    uint64_t hand
    uint8_t bombs[MOST_BOMBS]  # the moves that each has, or 0 once it is gone
    uint8_t streak
    uint8_t taken  # The spare cards start here in the reserve.
    uint8_t has_exploded
    uint8_t top

    uint64_t queue  # the rest of the stock, which is drawn from its lowest card
    Slots exposed
    int32_t points
    uint8_t run
    uint16_t guessed  # the unseen cards that a search has taken unknown ones to be

cdef struct Key:
    uint64_t words[KEY_WORDS]

cdef struct Moves:
    Slots matches
    Slots taps
    bint may_draw
    uint64_t hand


cdef inline Key key_of(const State* state) noexcept nogil:
    cdef Key key
    memcpy(&key, state, sizeof(Key))
    return key


cdef inline int stock_left(const State* state) noexcept nogil:
    return count_slots(state.queue | state.stacked)


cdef inline int next_in_stock(const State* state) noexcept nogil:
    """Its place in the reserve. The stock must have a card."""
    return 63 - leading_zeros(state.firsts) if state.firsts else lowest_slot(state.queue)


cdef inline int outcome(const State* state) noexcept nogil:
    """The score if the game stops here: the cards left or, on a win, the stock left, negated."""
    return count_slots(state.left) if state.left else -stock_left(state)


cdef inline bint is_over(const State* state) noexcept nogil:
    return not state.left or state.has_exploded


cdef inline Slots locked_slots(const Game* game, Slots among, Slots left) noexcept nogil:
    cdef Slots locked = 0
    among &= game.locked
    while among:
        locked |= among & -among if game.specials[lowest_slot(among)].locked_by & left else 0
        among &= among - 1
    return locked


cdef inline Slots free_slots(const Game* game, const State* state) noexcept nogil:
    return state.exposed ^ locked_slots(game, state.exposed, state.left)


cdef inline Slots hidden_slots(const Game* game, const State* state) noexcept nogil:
    """Those whose rank a player cannot see."""
    return game.shape.face_down & ~state.exposed


cdef inline Moves legal_moves(const Game* game, const State* state) noexcept nogil:
    """The game must not be over."""
    return legal_moves_as(game, state, False)


cdef inline Moves legal_moves_as(const Game* game, const State* state, bint is_plain) noexcept nogil:
    """A loop over plain games passes a constant here and to `apply_as`, and is compiled without special cards."""
    cdef Slots free = state.exposed if is_plain else free_slots(game, state), matches = free & game.fitting[state.top]
    cdef bint may_draw = (state.queue | state.stacked) != 0 and not (matches and game.shape.rules.when_stuck)
    return Moves(matches, 0 if is_plain else free & game.tapped, may_draw, 0 if is_plain else state.hand)


cdef inline int take_move(Moves* moves) noexcept nogil:
    """Removes one from the set and returns it, or NO_MOVE. They come in the referee's order."""
    cdef int move = NO_MOVE
    if moves.matches:
        move, moves.matches = lowest_slot(moves.matches), moves.matches & (moves.matches - 1)
    elif moves.taps:
        move, moves.taps = lowest_slot(moves.taps), moves.taps & (moves.taps - 1)
    elif moves.may_draw:
        move, moves.may_draw = STOCK_MOVE, False
    elif moves.hand:
        move = min(lowest_slot(moves.hand) // RANK_BITS, <int>JOKER)
        moves.hand -= held_of(moves.hand, move) * one_held(move)
        move += HAND_MOVE
    return move


cdef inline int peaks_cleared(const Game* game, Slots left) noexcept nogil:
    return count_slots(game.tariff.peak_places & ~left)


cdef inline void remove_card(const Game* game, State* state, int slot) noexcept nogil:
    state.left ^= only(slot)
    state.exposed = state.exposed & state.left | uncovered_by(&game.shape.cover, slot, state.left)
    if game.is_scored:
        state.points += game.tariff.places[slot]
        state.points += game.tariff.peaks[peaks_cleared(game, state.left)] if game.tariff.peak_places >> slot & 1 else 0


cdef inline void give(const Game* game, State* state, const Reward* reward) noexcept nogil:
    cdef int count = min(reward.stock, game.reserve_size - state.taken)
    cdef uint64_t cards = lowest_bits(count) << state.taken if count else 0
    state.taken += count
    state.hand += reward.hand
    if reward.on_top:
        state.stacked, state.firsts = state.stacked | cards, state.firsts | cards & -cards
    else:
        state.queue |= cards


cdef void act_on_leaving(const Game* game, State* state, int slot) noexcept nogil:
    """For a special card that has just left."""
    cdef Slots cleared = game.specials[slot].clears & state.left
    cdef int bomb
    while cleared:
        remove_card(game, state, lowest_slot(cleared))
        cleared &= cleared - 1
    for bomb in range(game.bomb_count):
        state.bombs[bomb] = state.bombs[bomb] if state.left & only(game.bomb_slots[bomb]) else 0
    give(game, state, &game.specials[slot].adds)


cdef void let_cards_leave(const Game* game, State* state) noexcept nogil:
    """Those that go by themselves. The lowest slot goes first, and may free a lower one."""
    cdef Slots leaving = free_slots(game, state) & game.leaving_alone
    while leaving:
        remove_card(game, state, lowest_slot(leaving))
        act_on_leaving(game, state, lowest_slot(leaving))
        leaving = free_slots(game, state) & game.leaving_alone


cdef inline void count_down(const Game* game, State* state, Slots ticking) noexcept nogil:
    cdef int bomb
    for bomb in range(game.bomb_count):
        if ticking & state.left & only(game.bomb_slots[bomb]):
            state.bombs[bomb] -= 1
            state.has_exploded |= state.bombs[bomb] == 0


cdef inline void draw_card(const Game* game, State* state) noexcept nogil:
    cdef int place = next_in_stock(state)
    if state.firsts:
        state.stacked ^= only(place)
        state.firsts ^= only(place) | (only(place) << 1 & state.stacked)
    else:
        state.queue &= state.queue - 1
    state.top, state.streak, state.run = game.reserve[place], 0, 0
    state.points += game.tariff.draw


cdef inline void take_from_table(const Game* game, State* state, int slot, bint is_plain) noexcept nogil:
    cdef const Tariff* tariff = &game.tariff
    cdef bint is_match = is_plain or not game.tapped & only(slot)
    remove_card(game, state, slot)
    if is_match:
        state.top = game.ranks[slot]
        if game.is_scored:
            state.points += tariff.run[state.run] * tariff.factors[peaks_cleared(game, state.left)]
            state.points += tariff.ranks[state.top]
            state.run = min(state.run + 1, tariff.settled)
    if is_plain:
        return
    if game.special & only(slot):
        act_on_leaving(game, state, slot)
    if game.every and is_match:
        state.streak += 1
        if state.streak == game.every:
            state.streak = 0
            give(game, state, &game.streak_reward)
    if state.exposed & game.leaving_alone:
        let_cards_leave(game, state)


cdef inline void count_ending(const Game* game, State* state) noexcept nogil:
    """What follows on the points of any move."""
    if not state.left:
        state.points += game.tariff.win + game.tariff.stock_card * stock_left(state)
    state.points = max(state.points, game.tariff.floor)


cdef inline void apply(const Game* game, State* state, int move) noexcept nogil:
    """The move must be legal."""
    apply_as(game, state, move, game.is_plain)


cdef inline void apply_as(const Game* game, State* state, int move, bint is_plain) noexcept nogil:
    cdef Slots ticking = 0 if is_plain else state.exposed & game.bombs
    if move < SLOTS:
        take_from_table(game, state, move, is_plain)
    elif is_plain or move == STOCK_MOVE:
        draw_card(game, state)
    else:
        state.top, state.hand = move - HAND_MOVE, state.hand - one_held(move - HAND_MOVE)
    if ticking:
        count_down(game, state, ticking)
    if game.is_scored:
        count_ending(game, state)


cdef inline int as_written(const Game* game, int move) noexcept nogil:
    """A line names a column where the layout has them."""
    return move // game.shape.depth if move < SLOTS else move


cdef int move_written_as(const Game* game, const State* state, int written) except -1:
    cdef Moves moves = Moves(0, 0, False, 0) if is_over(state) else legal_moves(game, state)
    cdef int move = take_move(&moves)
    while move != NO_MOVE and as_written(game, move) != written:
        move = take_move(&moves)
    if move == NO_MOVE:
        raise ValueError("the line has an illegal move")
    return move
