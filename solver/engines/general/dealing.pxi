# Random deals of the cards that are not known.
#
# Needs core/game.pxi, core/random.pxi and core/state.pxi.

cdef enum:
    LARGEST_POOL = 2 * DECK + SLOTS + LONGEST_STOCK + 1  # Any fixed card may be a joker.

cdef struct Dealer:
    Slots slots
    uint64_t reserve  # its unknown places
    uint64_t random
    int pool_size
    bint is_endless
    uint8_t pool[LARGEST_POOL]  # A deal leaves it in another order.


cdef int prepare_dealer(Dealer* dealer, const Game* game, Slots slots, bytes unseen, bint is_endless) except -1:
    """`unseen` has the count of each rank, from the ace to the joker."""
    cdef int i
    memset(dealer, 0, sizeof(Dealer))
    dealer.slots, dealer.is_endless = slots, is_endless
    for i in range(game.reserve_size):
        dealer.reserve |= only(i) if game.reserve[i] == UNKNOWN else 0
    needed = 1 if is_endless else count_slots(slots) + count_slots(dealer.reserve)
    if len(unseen) != JOKER or not needed <= sum(unseen) <= LARGEST_POOL:
        raise ValueError("the unseen cards do not add up")
    for rank, cards in enumerate(unseen, ACE):
        memset(dealer.pool + dealer.pool_size, rank, cards)
        dealer.pool_size += cards
    return 0


cdef inline int take_from_pool(Dealer* dealer, int* size) noexcept nogil:
    cdef int place = random_below(&dealer.random, size[0]), last = size[0] - 1
    dealer.pool[place], dealer.pool[last] = dealer.pool[last], dealer.pool[place]
    size[0] -= not dealer.is_endless
    return dealer.pool[last]


cdef void deal_unseen(Dealer* dealer, Game* game) noexcept nogil:
    cdef uint64_t waiting = dealer.slots
    cdef int size = dealer.pool_size, slot, rank
    cdef unsigned int ranks
    for rank in range(RANKS):
        game.of_rank[rank] &= ~waiting
    while waiting:
        slot = lowest_slot(waiting)
        waiting &= waiting - 1
        game.ranks[slot] = take_from_pool(dealer, &size)
        game.of_rank[game.ranks[slot]] |= only(slot)
    waiting = dealer.reserve
    while waiting:
        game.reserve[lowest_slot(waiting)] = take_from_pool(dealer, &size)
        waiting &= waiting - 1
    for rank in range(ACE, RANKS if dealer.slots else 0):
        game.fitting[rank], ranks = 0, game.shape.takes[rank]
        while ranks:
            game.fitting[rank] |= game.of_rank[lowest_slot(ranks)]
            ranks &= ranks - 1
