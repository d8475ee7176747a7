# What a beam of walks prefers. It keeps those that cost least, and the costs affect only speed.
#
# A walk's cost is a sum over what is left, so each play takes something off it. The numbers were fitted, by random
# perturbation, to the work of verdicts on Black Hole and All in a Row deals from 100,001 on.
#
# Needs common/record.pxi, common/shape.pxi and crossings.pxi.

cdef enum:
    LISTED = 16  # costs in a table
    START_COST = 16_000  # This keeps a cost above zero.

cdef int[LISTED] BURIED_COST = [0, 26, 68, 80, 90, 98, 104, 108, 108, 108, 108, 108, 108, 108, 108, 108]
cdef int[LISTED] NTH_CARD_COST = [0, 0, 8, -40, -19, 0, 10, 20, 20, 20, 20, 20, 20, 20, 20, 20]
cdef int[LISTED] NTH_CROSSING_COST = [0, -60, -51, 3, 42, 36, 70, 80, 80, 80, 80, 80, 80, 80, 80, 80]
cdef int[LISTED] ENDINGS_COST = [0, 98, 25, 23, 18, 18, 18, 18, 18, 18, 18, 18, 18, 18, 18, 18]

cdef int X[16]
X[:12] = [-16, 45, -23, 11, -21, -49, -61, -35, -19, 13, 7, 0]
X[12] = 48


cdef void price_cards(int* costs, const Cover* cover, const Cover* reverse, const Deal* deal, Slots left) noexcept nogil:
    cdef int depths[KING + 2]  # by rank, with the king before the ace and the ace after the king
    cdef Slots buried
    cdef int slot, rank, under, gap, eighths, far
    memset(depths, 0, sizeof(depths))
    for slot in range(SLOTS):
        if left & only(slot):
            depths[deal.ranks[slot]] += count_slots(reverse.buried[slot] & left) - count_slots(cover.buried[slot] & left)
    depths[ACE - 1], depths[KING + 1] = depths[KING], depths[ACE]
    for slot in range(SLOTS):
        if left & only(slot):
            rank, buried = deal.ranks[slot], cover.buried[slot] & left
            eighths = 8 * BURIED_COST[min(count_slots(buried), LISTED - 1)] + X[0] * depths[rank]
            while buried:
                under, far = deal.ranks[lowest_slot(buried)], not cover.beneath[slot] & buried & -buried
                gap = min(abs(rank - under), CYCLE - abs(rank - under))
                eighths += X[1 + 2 * far] * depths[under] + X[2 + 2 * far] * (depths[under - 1] + depths[under + 1])
                eighths += 8 * X[5 + 3 * far + gap] if gap < 3 else 0
                buried &= buried - 1
            costs[slot] = eighths // 8
