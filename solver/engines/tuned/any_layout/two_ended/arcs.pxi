# Each card needs a taker of its own: a card that it goes on. This is the bound that follows.
#
# Ranks two apart compete for the one between them, so they fall short together. An arc is a row of such ranks, as in
# 3, 5, 7, and its slack is the count of its takers less that of its cards. No move raises a slack, and below zero a
# card must stay. A search watches the arcs that start with the least. More than sixteen prune hardly any more.
#
# Needs core/record.pxi, core/shape.pxi and lookups.pxi.

from libc.stdint cimport int8_t, int16_t

cdef extern from "slacks.h" nogil:
    ctypedef int Slacks  # a vector, which C gives an integer's operators
    enum: WATCHED
    Slacks on_every_arc(int8_t value)
    unsigned int overdrawn(Slacks slacks)
    int tightness(Slacks slacks)

cdef enum:
    ARCS = KING * (KING - 1) + 1  # from each rank and of each length, and the whole cycle
    MOST_SLACK = 50  # An arc with more is not watched, so that a slack fits in a byte.

cdef struct Result:
    int cards
    int draws

cdef struct Arcs:
    Ranks members[ARCS]
    Ranks takers[ARCS]

cdef struct Bound:  # for one goal
    Slacks needs[RANKS]  # 1 on the arcs that have this rank
    Slacks gives[RANKS]  # 1 on the arcs that it is a taker for
    Slacks surplus[RANKS]  # what it gives less what it needs
    Slacks table  # the surplus of all its cards
    Slacks supplied[LONGEST_STOCK + 2]  # by the cards of the turns before this one
    Ranks members[WATCHED]
    Ranks takers[WATCHED]


cdef void list_arcs(Arcs* arcs, const ShapeLookup* lookup) noexcept nogil:
    cdef int arc, last
    for arc in range(ARCS):
        last = ACE + (arc + 2 * (arc // KING)) % KING
        arcs.members[arc] = 1 << last | (arcs.members[arc - KING] if arc >= KING else 0)
        arcs.takers[arc] = following(lookup, BACKWARDS, arcs.members[arc])


cdef void watch_tightest(Bound* bound, const Arcs* arcs, const int16_t* cards, const int16_t* takers) noexcept nogil:
    cdef int16_t slacks[ARCS]
    cdef int arc, rank, step = 64, watched = 0, ties
    cdef int16_t limit = -SLOTS
    memset(slacks, 0, sizeof(slacks))
    for rank in range(ACE, RANKS):
        for arc in range(ARCS):
            slacks[arc] += <int16_t>(
                (takers[rank] if arcs.takers[arc] & <Ranks>(1 << rank) else 0)
                - (cards[rank] if arcs.members[arc] & <Ranks>(1 << rank) else 0)
            )
    while step:
        limit += step * (count_under(slacks, limit + step) <= WATCHED and limit + step <= MOST_SLACK)
        step //= 2
    ties = WATCHED - count_under(slacks, limit)
    memset(bound.members, 0, sizeof(bound.members))
    memset(bound.takers, 0, sizeof(bound.takers))
    for arc in range(ARCS):
        if slacks[arc] < limit + (ties > 0):
            ties -= slacks[arc] == limit
            bound.members[watched], bound.takers[watched] = arcs.members[arc], arcs.takers[arc]
            watched += 1


cdef inline int count_under(const int16_t* slacks, int16_t limit) noexcept nogil:
    cdef int16_t count = 0
    cdef int arc
    for arc in range(ARCS):
        count += slacks[arc] < limit
    return count


cdef void make_bound(
    Bound* bound, const Arcs* arcs, const DealLookup* lookup, const Deal* deal, int draws
) noexcept nogil:
    cdef int16_t cards[RANKS]
    cdef int16_t takers[RANKS]
    cdef int rank, lane, turn
    for rank in range(RANKS):
        cards[rank] = takers[rank] = count_slots(deal.of_rank[rank])
    for turn in range(draws + 1):
        takers[lookup.turn_cards[turn]] += 1
    watch_tightest(bound, arcs, cards, takers)
    bound.table = bound.supplied[0] = on_every_arc(0)
    for rank in range(RANKS):
        for lane in range(WATCHED):
            (<int8_t*>&bound.needs[rank])[lane] = bound.members[lane] >> rank & 1
            (<int8_t*>&bound.gives[rank])[lane] = bound.takers[lane] >> rank & 1
        bound.surplus[rank] = bound.gives[rank] - bound.needs[rank]
        bound.table += bound.surplus[rank] * on_every_arc(cards[rank])
    for turn in range(draws + 1):
        bound.supplied[turn + 1] = bound.supplied[turn] + bound.gives[lookup.turn_cards[turn]]
