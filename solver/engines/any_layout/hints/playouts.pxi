# An estimate of each move's value: the unseen cards are dealt out at random, and a steady player finishes the game.
#
# That player sees only what a person would, so its results are those of a real strategy and not of a clairvoyant. It
# always plays if it can, and chooses the run of known cards that is worth most.
#
# Needs common/record.pxi, common/shape.pxi, common/meter.pxi and view.pxi.

from libc.string cimport memcpy

cdef enum:
    MOST_LOOKS = 100  # at cards, to value one play
    LOOKS_FACTOR = 10  # On a layout where that costs too much, the player looks at this many times fewer.
    TRIAL_SHARE = 8  # of the work, after which the cost of the rest is foreseen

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
    const Shape* shape
    Deal deal
    uint8_t record[SLOTS + 1 + LONGEST_STOCK]
    int worths[SLOTS]
    int shares[2 * DECK + 8]  # of SCARCITY_WORTH
    int in_play[RANKS + 1]  # by rank: cards that are not on the waste
    uint8_t lower[RANKS]  # the neighbouring ranks that take this one, or RANKS
    uint8_t higher[RANKS]
    int look_works[SLOTS]
    int most_looks, looks_left
    int64_t work  # that has not been spent yet
    uint64_t random


cdef int run_worth(Playout* p, int slot, Slots left, Slots exposed) noexcept nogil:
    cdef int rank = p.record[slot], best = 0
    left ^= only(slot)
    cdef Slots uncovering = uncovered_by(&p.shape.cover, slot, left), turning = uncovering & p.shape.face_down
    exposed = (exposed ^ only(slot)) | (uncovering ^ turning)
    cdef Slots playable = exposed & p.deal.fitting[rank]
    cdef int worth = p.worths[slot] + p.shares[p.in_play[p.lower[rank]] + p.in_play[p.higher[rank]]]
    worth += TURNING_WORTH * ((turning != 0) + (turning & (turning - 1) != 0))
    p.looks_left -= 1
    p.work += p.look_works[slot]
    while playable and p.looks_left > 0:
        best = max(best, run_worth(p, lowest_slot(playable), left, exposed))
        playable &= playable - 1
    return worth + best


cdef inline int steady_move(Playout* p, Slots playable, Slots left, Slots exposed) noexcept nogil:
    cdef int best = lowest_slot(playable), best_worth = -1, worth, slot
    if playable == only(best):
        return best
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        p.looks_left = p.most_looks
        worth = run_worth(p, slot, left, exposed)
        if worth > best_worth:
            best, best_worth = slot, worth
    return best


cdef int play_out(Playout* p, const View* view, int move) noexcept nogil:
    """The cards left after that move and then the steady player's."""
    cdef Slots left = view.left, exposed = view.exposed, playable
    cdef int drawn = 0, top
    memcpy(p.in_play, view.in_play, sizeof(view.in_play))
    while True:
        if move == STOCK_MOVE:
            top = p.deal.stock[drawn]
            drawn += 1
            p.work += LOOK_WORK
        else:
            top = p.record[move]
            p.work += p.look_works[move]
            left ^= only(move)
            exposed = (exposed ^ only(move)) | uncovered_by(&p.shape.cover, move, left)
        p.in_play[top] -= 1
        playable = exposed & p.deal.fitting[top]
        if not left or not (playable or drawn < view.stock):
            return count_slots(left)
        move = steady_move(p, playable, left, exposed) if playable else STOCK_MOVE


cdef inline int take_from_pool(Playout* p, uint8_t* pool, int size) noexcept nogil:
    p.random = p.random * 6364136223846793005ULL + 1442695040888963407ULL
    cdef int place = (p.random >> 32) * size >> 32
    pool[place], pool[size - 1] = pool[size - 1], pool[place]
    return pool[size - 1]


cdef void deal_unseen(Playout* p, const View* view, uint8_t* pool, int size) noexcept nogil:
    cdef Slots hidden = view.hidden
    cdef int slot, i, rank
    cdef unsigned int tops
    for rank in range(RANKS):
        p.deal.of_rank[rank] &= ~hidden
    while hidden:
        slot = lowest_slot(hidden)
        hidden &= hidden - 1
        p.record[slot] = take_from_pool(p, pool, size)
        p.deal.of_rank[p.record[slot]] |= only(slot)
        size -= 1
    for i in range(view.stock):
        p.record[p.shape.slots + 1 + i] = take_from_pool(p, pool, size - i)
    for i in range(ACE, RANKS if view.hidden else 0):
        p.deal.fitting[i], tops = 0, p.shape.takes[i]
        while tops:
            p.deal.fitting[i] |= p.deal.of_rank[lowest_slot(tops)]
            tops &= tops - 1


cdef void prepare_playouts(Playout* p, const View* view) noexcept nogil:
    cdef int slot, rank, lower, higher
    memset(p, 0, sizeof(Playout))
    p.shape = &view.shape
    memcpy(p.record, view.ranks, view.shape.slots + 1)
    read_deal(&p.deal, p.shape, p.record)
    for slot in range(view.shape.slots):
        p.worths[slot] = BURIED_WORTH * count_slots(view.shape.cover.buried[slot])
        p.look_works[slot] = LOOK_WORK + COVER_WORK * count_slots(view.shape.cover.beneath[slot])
    for slot in range(2 * DECK + 8):
        p.shares[slot] = SCARCITY_WORTH // (1 + slot)
    for rank in range(ACE, RANKS):
        lower, higher = rank - 1 if rank > ACE else KING, rank + 1 if rank < KING else ACE
        p.lower[rank] = lower if view.shape.takes[lower] >> rank & 1 else RANKS
        p.higher[rank] = higher if view.shape.takes[higher] >> rank & 1 else RANKS


cdef int play_deals(
    Meter* meter, Playout* p, const View* view, int deals, int64_t* work_left, Value* values
) except -1 nogil:
    """Adds up the results, and returns how many deals were played. That is 0 if a simpler player is needed."""
    cdef uint8_t pool[2 * DECK + 4]
    cdef int size = 0, rank, i, cards, deal
    cdef int64_t given = work_left[0], used
    for rank in range(ACE, RANKS):
        memset(pool + size, rank, view.unseen[rank])
        size += view.unseen[rank]
    memset(values, 0, view.move_count * sizeof(Value))
    for deal in range(deals):
        deal_unseen(p, view, pool, size)
        p.work = DEAL_WORK
        for i in range(view.move_count):
            cards = play_out(p, view, view.moves[i])
            values[i].chance += cards == 0
            values[i].cards_left += cards
            spend(meter, p.work)
            work_left[0] -= p.work
            p.work, used = 0, given - work_left[0]
            if p.most_looks > 1 and TRIAL_SHARE * used > given:
                if used / <double>given > (deal * view.move_count + i + 1.0) / (deals * view.move_count):
                    return 0
        if work_left[0] < 0:
            return deal + 1
    return deals


cdef int value_by_playouts(
    Meter* meter, const View* view, int deals, uint64_t seed, int64_t most_work, Value* values
) except -1 nogil:
    """Every move meets the same deals, so that their differences are surer than their values."""
    cdef Playout p
    cdef int played = 0, i
    prepare_playouts(&p, view)
    p.random, p.most_looks = seed, MOST_LOOKS
    while not played:
        played = play_deals(meter, &p, view, max(deals, 1), &most_work, values)
        p.most_looks //= LOOKS_FACTOR
    for i in range(view.move_count):
        values[i].chance /= played
        values[i].cards_left /= played
    return 0
