# A quick player, who finishes games on random deals of the unseen cards.
#
# It sees only what a person would, so its results are those of a real strategy and not of a clairvoyant. It always
# plays if it can, and chooses the run of known cards that is worth most.
#
# Needs core/state.pxi, general/dealing.pxi and general/habits.pxi.

from libc.stdint cimport int64_t

cdef enum:
    LOOK_WORK = 9   # for each card that is looked at or played
    COVER_WORK = 2  # and for each card that lies directly beneath it
    DEAL_WORK = 400

# What a card in a run is worth, found by playing TriPeaks and columns. Worth for a run's length alone won less.
cdef enum:
    BURIED_WORTH = 10     # for each card that waits for it
    TURNING_WORTH = 40    # for each face-down card that it turns up, to two
    SCARCITY_WORTH = 100  # shared by the cards left that it could go on

cdef struct Playout:
    Game game
    int worths[SLOTS]
    int shares[2 * LARGEST_POOL]  # of SCARCITY_WORTH
    int in_play[RANKS + 1]  # by rank: cards that are not on the waste
    int look_works[SLOTS]
    int most_looks, looks_left
    Slots unlocked
    int64_t work  # that has not been spent yet
    Dealer dealer


cdef int run_worth(Playout* p, int slot, Slots left, Slots exposed) noexcept nogil:
    """The player imagines only matches, and nothing that a special card would set off."""
    cdef const Shape* shape = &p.game.shape
    cdef int rank = p.game.ranks[slot], best = 0
    left ^= only(slot)
    cdef Slots uncovering = uncovered_by(&shape.cover, slot, left), turning = uncovering & shape.face_down
    exposed = (exposed ^ only(slot)) | (uncovering ^ turning)
    cdef Slots playable = exposed & p.game.fitting[rank] & p.unlocked
    cdef int worth = p.worths[slot] + p.shares[p.in_play[shape.lower[rank]] + p.in_play[shape.higher[rank]]]
    worth += TURNING_WORTH * ((turning != 0) + (turning & (turning - 1) != 0))
    p.looks_left -= 1
    p.work += p.look_works[slot]
    while playable and p.looks_left > 0:
        best = max(best, run_worth(p, lowest_slot(playable), left, exposed))
        playable &= playable - 1
    return worth + best


cdef inline int best_match(Playout* p, const State* state, Slots playable) noexcept nogil:
    cdef int best = lowest_slot(playable), best_worth = -1, worth, slot
    if playable == only(best):
        return best
    p.unlocked = ~locked_slots(&p.game, state.left, state.left)
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        p.looks_left = p.most_looks
        worth = run_worth(p, slot, state.left, state.exposed)
        if worth > best_worth:
            best, best_worth = slot, worth
    return best


cdef inline int steady_move(Playout* p, const State* state, bint is_plain) noexcept nogil:
    if is_over(state):
        return NO_MOVE
    cdef Moves moves = legal_moves_as(&p.game, state, is_plain)
    cdef int move = NO_MOVE if is_plain else urgent_move(&p.game, state, &moves)
    if move != NO_MOVE:
        return move
    return best_match(p, state, moves.matches) if moves.matches else move_when_stuck(&p.game, state, &moves)


cdef inline void count_off(Playout* p, int rank) noexcept nogil:
    p.in_play[rank] -= p.in_play[rank] > 0


cdef int play_out(Playout* p, State state, int move) noexcept nogil:
    """The cards left after that move and then the steady player's. `in_play` must be as it is before the move."""
    return play_out_as(p, state, move, True) if p.game.is_plain else play_out_as(p, state, move, False)


cdef inline int play_out_as(Playout* p, State state, int move, bint is_plain) noexcept nogil:
    while move != NO_MOVE:
        apply_as(&p.game, &state, move, is_plain)
        p.work += p.look_works[move] if move < SLOTS else LOOK_WORK
        count_off(p, state.top if is_plain or comes_from_pack(&p.game, move) else NO_CARD)
        move = steady_move(p, &state, is_plain)
    return count_slots(state.left)


cdef int prepare_playouts(Playout* p, const Game* game, Slots unseen_slots, bytes unseen, bint is_endless) except -1:
    """`in_play` is left as it is at the start."""
    cdef int slot, rank, i
    memset(p, 0, sizeof(Playout))
    p.game = game[0]
    prepare_dealer(&p.dealer, game, unseen_slots, unseen, is_endless)
    for i in range(game.reserve_size):
        p.in_play[game.reserve[i]] += game.reserve[i] != UNKNOWN
    for rank, cards in enumerate(unseen, ACE):
        p.in_play[rank] += cards + count_slots(game.of_rank[rank])
    for slot in range(game.shape.slots):
        p.worths[slot] = BURIED_WORTH * count_slots(game.shape.cover.buried[slot])
        p.worths[slot] += 0 if game.is_plain else special_worth(game, slot)
        p.look_works[slot] = LOOK_WORK + COVER_WORK * count_slots(game.shape.cover.beneath[slot])
    for i in range(0 if is_endless else 2 * LARGEST_POOL):  # In an endless pack, no rank grows scarce.
        p.shares[i] = SCARCITY_WORTH // (1 + i)
    return 0
