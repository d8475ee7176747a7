# One beam over the walks on the cycle of ranks, from one end of the game.
#
# A walk holds the endings that are still possible, and with none it is lost. A beam that never had to drop any other
# proves that there is no win. Which moves exist is hard to foresee, so the loops count what they keep, and do not branch.
#
# Needs common/record.pxi, common/shape.pxi, common/buffer.pxi, common/layer.pxi, workspace.pxi, crossings.pxi and
# cuts.pxi.

from libc.stdint cimport int16_t, int32_t

cdef extern from "cheapest.h" nogil:
    enum: COST_LANES, COST_LIMIT
    void keep_cheapest(uint32_t* numbers, int32_t* costs, size_t count, size_t wanted)

cdef enum:
    WON
    LOST
    UNDECIDED
    UNFIT

cdef enum:
    BATCH = 128  # parents
    PLACES_PER_PARENT = 16  # in the index of their children
    CHILD_WORK = 40
    LAYER_WORK = 150

cdef struct Walk:
    Slots left
    Slots exposed
    Crossings crossings
    uint64_t step  # for the trail
    int cost
    uint16_t endings
    uint8_t rank

cdef struct Move:  # of any of the playable cards of one rank
    Slots playable
    Walk walk  # as it is after the crossing, with the card still on the table

cdef struct Turn:
    Slots cards
    uint16_t sparing
    uint8_t rank
    uint8_t edge

cdef struct Course:  # the game as seen from one end
    const Cover* cover
    Slots left
    Slots exposed
    Slots first_cards
    Slots last_cards
    Slots covering  # The other cards differ only in rank, which the crossings tell.
    Slots of_rank[CYCLE]
    Turn turns[CYCLE][2]
    int card_costs[SLOTS]
    Cuts cuts


cdef void plan_course(Course* course, const Workspace* w, Slots left, bint backwards) noexcept nogil:
    """For a walk that plays the cards in `left`."""
    cdef const Cover* cover = &w.upside_down if backwards else &w.shape.cover
    cdef const Cover* reverse = &w.shape.cover if backwards else &w.upside_down
    cdef int rank, above
    course.cover, course.left, course.exposed = cover, left, uncovered(cover, left, left)
    course.first_cards, course.last_cards = course.exposed, uncovered(reverse, left, left)
    course.covering = left ^ course.last_cards
    if backwards:
        course.last_cards &= w.deal.fitting[w.deal.top]
    else:
        course.first_cards &= w.deal.fitting[w.deal.top]
    for rank in range(CYCLE):
        course.of_rank[rank] = w.deal.of_rank[ACE + rank]
    for rank in range(CYCLE):
        above = (rank + 1) % CYCLE
        course.turns[rank][0] = Turn(course.of_rank[above], SPARING[rank], above, rank)
        course.turns[above][1] = Turn(course.of_rank[rank], SPARING[rank], rank, rank)
    price_cards(course.card_costs, cover, reverse, &w.deal, left)
    plan_cuts(&course.cuts, cover, &w.deal, left)


cdef int begin_walk(Walk* walk, const Course* course, int slot, int now) noexcept nogil:
    """The walk after the first card. LOST or UNFIT if there is none."""
    cdef int cards[CYCLE]
    cdef int rank, edge, crossings, i
    memset(walk, 0, sizeof(Walk))
    walk.left, walk.step, walk.rank = course.left ^ only(slot), slot, now
    walk.exposed = course.exposed ^ only(slot) | uncovered_by(course.cover, slot, walk.left)
    for rank in range(CYCLE):
        cards[rank] = count_slots(walk.left & course.of_rank[rank])
        walk.endings |= (walk.left & course.last_cards & course.of_rank[rank] != 0) << rank
    walk.cost = START_COST - course.card_costs[slot] - NTH_CARD_COST[cards[now] + 1]
    crossings = crossings_of_last_edge(cards, now)
    for edge in range(CYCLE):
        crossings = 2 * cards[edge] + (edge == now) + 1 - crossings
        if not 0 <= crossings <= MOST_CROSSINGS:
            return LOST if crossings < 0 else UNFIT
        walk.crossings |= on_first_edge(crossings) << edge
        if not crossings:
            walk.endings &= ~SPARING[edge]
        for i in range(crossings):
            walk.cost += NTH_CROSSING_COST[i + 1]
    return UNDECIDED


cdef inline bint cross(Move* move, const Course* course, const Walk* parent, const Turn* turn) noexcept nogil:
    """Says whether an exposed card of that rank is worth playing."""
    cdef Slots of_rank = turn.cards & parent.left, playable = of_rank & parent.exposed
    cdef Slots covering = playable & course.covering
    cdef int crossings = crossings_of(parent.crossings, turn.edge)
    # Of equal ranks, one that uncovers a card is at least as good as one that does not, and those are all alike.
    playable = covering | playable & -playable & -<Slots>(covering == 0)
    cdef unsigned int endings = parent.endings & ~(turn.sparing & -(crossings == 1))
    endings &= ~((of_rank & course.last_cards == playable) << turn.rank)
    move.playable, move.walk = playable, parent[0]
    move.walk.crossings = parent.crossings ^ ONE_LESS[crossings] << turn.edge
    move.walk.cost = parent.cost - NTH_CROSSING_COST[crossings] - NTH_CARD_COST[count_slots(of_rank)]
    move.walk.endings, move.walk.rank = endings, turn.rank
    return (crossings != 0) & ((endings != 0) | (parent.left == playable))


cdef inline int list_moves(const Course* course, Walk* walks, const uint32_t* beam, int count, Move* moves) noexcept nogil:
    cdef const Walk* parents[2 * BATCH + 1]
    cdef const Turn* turns[2 * BATCH + 1]
    cdef const Walk* parent
    cdef size_t listed = 0, number, direction
    cdef Move* end = moves
    for number in range(<size_t>count):
        parent = &walks[beam[number]]
        for direction in range(2):
            parents[listed], turns[listed] = parent, &course.turns[parent.rank][direction]
            listed += course.turns[parent.rank][direction].cards & parent.exposed != 0
    for number in range(listed):
        end += cross(end, course, parents[number], turns[number])
    return end - moves


cdef inline size_t make_moves(
    const Course* course, Move* move, const Move* end, Walk* children, size_t count, uint32_t* index, int shift
) noexcept nogil:
    """Adds a child for each playable card, and returns their new count.

    A place in the index remembers only its last child. So a walk may be added twice, but a new one is never lost.
    """
    cdef Slots playable, left, covering = course.covering
    cdef uint64_t mixed, differences
    cdef size_t place, other
    cdef Walk* child
    cdef int slot
    cdef bint is_new
    while move < end:
        playable, slot = move.playable, lowest_slot(move.playable)
        left, child = move.walk.left ^ only(slot), &children[count]
        child[0] = move.walk
        child.left, child.step, child.cost = left, move.walk.step | slot, move.walk.cost - course.card_costs[slot]
        child.exposed = move.walk.exposed ^ only(slot) | uncovered_by(course.cover, slot, left)
        place = (left & covering) * 0x9E3779B97F4A7C15ULL + (move.walk.crossings + move.walk.rank) * 0xD6E8FEB86659FD93ULL >> shift
        other = index[place]
        differences = (children[other].left ^ left) & covering | children[other].crossings ^ move.walk.crossings
        is_new = (other == count) | (differences | children[other].rank ^ move.walk.rank != 0)
        index[place] = count if is_new else other
        count += is_new
        move.playable = playable & (playable - 1)
        move += playable & (playable - 1) == 0
    return count


cdef inline uint64_t* extend_trail(Workspace* w, size_t steps) except NULL nogil:
    w.steps += steps
    return <uint64_t*>reserve(&w.meter, &w.trail, 8 * w.steps, 8 * (w.steps - steps)) + w.steps - steps


cdef int expand_beam(Workspace* w, const Course* course, const Layer* parents, Layer* children) except -1 nogil:
    cdef Move moves[2 * BATCH + 1]
    cdef Move* end
    cdef Walk* walks = <Walk*>parents.states.start
    cdef const uint32_t* beam = <const uint32_t*>w.beam.start
    cdef size_t number, first = 0, steps = w.steps, cards
    cdef uint64_t* trail = extend_trail(w, parents.count)
    cdef int bits = 6
    while 1ULL << bits < PLACES_PER_PARENT * parents.count:
        bits += 1
    cdef uint32_t* index = <uint32_t*>reserve(&w.meter, &w.hashed.index, sizeof(uint32_t) << bits, 0)
    memset(index, 0, sizeof(uint32_t) << bits)
    for number in range(parents.count):
        trail[number], walks[beam[number]].step = walks[beam[number]].step, steps + number + 1 << 8
    children.count = 0
    while first < parents.count and <int64_t>children.count <= w.states_left:
        end, cards = moves + list_moves(course, walks, beam + first, min(<size_t>BATCH, parents.count - first), moves), 0
        for number in range(<size_t>(end - moves)):
            cards += count_slots(moves[number].playable)
        spend(&w.meter, LAYER_WORK + CHILD_WORK * cards)
        reserve(&w.meter, &children.states, (children.count + cards) * sizeof(Walk), children.count * sizeof(Walk))
        children.count = make_moves(course, moves, end, <Walk*>children.states.start, children.count, index, 64 - bits)
        first += BATCH
    return 0


cdef Py_ssize_t choose_beam(Workspace* w, const Course* course, Layer* layer, size_t width, bint with_cuts) except -1 nogil:
    """Lists in `w.beam` the best of the walks that can still end. Returns how many of those there were."""
    cdef Walk* walk = <Walk*>layer.states.start
    cdef uint32_t* beam = <uint32_t*>reserve(&w.meter, &w.beam, layer.count * sizeof(uint32_t), 0)
    cdef int32_t* costs = <int32_t*>reserve(&w.meter, &w.hashed.costs, (layer.count + COST_LANES) * sizeof(int32_t), 0)
    cdef size_t number, alive = 0
    for number in range(layer.count):
        if with_cuts:
            walk.endings &= ~cut_off(&course.cuts, walk.left, walk.rank, walk.crossings)
        beam[alive], costs[alive] = number, min(max(walk.cost + ENDINGS_COST[count_slots(walk.endings)], 0), COST_LIMIT - 1)
        alive += walk.endings != 0
        walk += 1
    layer.count = min(alive, width)
    if alive > width:
        keep_cheapest(beam, costs, alive, width)
    return alive

cdef int PAR[16]
PAR[:16]=[2,10,32,0,0,1,6,0,8,32,4,0,100,4,100000,4]

cdef int run_beam(Workspace* w, const Course* course, size_t width, float* breadth) except -1 nogil:
    """On a win, the trail's last step is the winning one."""
    cdef Layer* parents = &w.layers[0]
    cdef Layer* children = &w.layers[1]
    cdef Walk* walks = <Walk*>reserve(&w.meter, &parents.states, SLOTS * sizeof(Walk), 0)
    cdef Slots first_cards = course.first_cards
    cdef size_t alive
    cdef int outcome, slot, cards
    cdef float stands_for = 1
    parents.count = w.steps = 0
    breadth[0] = 0
    while first_cards:
        slot = lowest_slot(first_cards)
        outcome = begin_walk(&walks[parents.count], course, slot, w.deal.ranks[slot] - ACE)
        if outcome == UNFIT:
            return UNFIT
        parents.count += outcome == UNDECIDED
        first_cards &= first_cards - 1
    outcome = LOST
    for cards in range(count_slots(course.left) - 1, 0, -1):
        alive = choose_beam(w, course, parents, width, cards % PAR[0] == 0 and cards < count_slots(course.left) - PAR[1])
        breadth[0] += stands_for * alive
        if not alive:
            return outcome
        if alive > width:
            outcome = UNDECIDED
            stands_for *= <float>alive / width
        expand_beam(w, course, parents, children)
        if not count_states(w, children.count):
            return UNDECIDED
        parents, children = children, parents
    if not parents.count:
        return outcome
    extend_trail(w, 1)[0] = (<Walk*>parents.states.start).step
    return WON
