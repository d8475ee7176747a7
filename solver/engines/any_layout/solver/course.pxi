# A table as a walk sees it from one end of the game. Backwards, the table is upside down.
#
# Needs common/record.pxi, common/shape.pxi, workspace.pxi, crossings.pxi, cuts.pxi and walk_costs.pxi.

cdef struct Neighbour:  # one of the two ranks that a walk can go to
    Slots cards
    uint16_t sparing  # the endings that spare the edge
    uint8_t rank
    uint8_t edge

cdef struct Course:
    const Cover* cover
    Slots left  # all that must be played
    Slots exposed
    Slots first_cards
    Slots last_cards
    Slots covering  # The other cards differ only in rank, which the crossings tell.
    Neighbour neighbours[CYCLE][2]
    int card_costs[SLOTS]
    Cuts cuts


cdef void plan_course(Course* course, const Workspace* w, Slots left, bint backwards) noexcept nogil:
    cdef const Cover* cover = &w.upside_down if backwards else &w.shape.cover
    cdef const Cover* reverse = &w.shape.cover if backwards else &w.upside_down
    cdef int depths[KING + 2]
    cdef int rank, above, slot
    course.cover, course.left, course.exposed = cover, left, uncovered(cover, left, left)
    course.first_cards, course.last_cards = course.exposed, uncovered(reverse, left, left)
    course.covering = left ^ course.last_cards
    if backwards:
        course.last_cards &= w.deal.fitting[w.deal.top]
    else:
        course.first_cards &= w.deal.fitting[w.deal.top]
    for rank in range(CYCLE):
        above = (rank + 1) % CYCLE
        course.neighbours[rank][0] = Neighbour(w.deal.of_rank[ACE + above], SPARING[rank], above, rank)
        course.neighbours[above][1] = Neighbour(w.deal.of_rank[ACE + rank], SPARING[rank], rank, rank)
    measure_depths(depths, cover, reverse, &w.deal, left)
    for slot in range(SLOTS):
        if left & only(slot):
            course.card_costs[slot] = cost_of_card(depths, cover, &w.deal, left, slot)
    plan_cuts(&course.cuts, cover, &w.deal, left)
