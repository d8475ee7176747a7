# Whether a game with no stock, in which kings and aces wrap, can be won: Black Hole and All in a Row.
#
# A win is a walk on the cycle of thirteen ranks. It enters and leaves a rank once for each of its cards, so with
# x[r] crossings of the edge from r to r + 1:
#
#     x[r - 1] + x[r] = 2 * cards[r] + (r is the rank now) - (r is the last rank)
#
# Thirteen is odd, so each last rank fixes every x, and all thirteen solutions are within one of each other. A state
# holds the larger count for each edge, and the endings that are still possible. With none left, it is lost.
#
# Beams of growing width look for a win. One that never had to drop a state proves that there is none. The first
# few take turns from the first card and from the last, as many deals are far easier from one end.
#
# Needs common/record.pxi, common/shape.pxi, common/buffer.pxi, common/layer.pxi and workspace.pxi.

from libc.stdint cimport int16_t

cdef extern from "circuit.h" nogil:
    unsigned int possible_endings(uint16_t used_up, uint16_t one_left, const uint16_t* spared_by_ending)

cdef enum:
    CYCLE = 13  # here ranks count from 0
    ALL_EDGES = (1 << CYCLE) - 1
    MOST_CROSSINGS = 15  # four bits
    RANK_SHIFT = 4 * CYCLE
    STEP_WORK = 60  # for each state that a beam keeps

cdef enum:
    WON
    LOST
    UNDECIDED
    UNFIT

# These affect only speed. The costs were found by timing, and a beam keeps the states that cost least: those with few
# cards buried, with ranks and edges used evenly, and with many endings open.
cdef enum:
    FIRST_WIDTH = 8
    WIDENING = 5
    LAST_SHARED_WIDTH = 200  # after it, only the end whose beam had less to see goes on
    START_COST = 15_000  # so that no cost falls below zero

cdef int[8] BURIED_COST = [0, 36, 59, 72, 84, 94, 102, 108]
cdef int[8] NTH_CARD_COST = [0, 0, -14, 2, 42, 50, 56, 60]
cdef int[8] NTH_CROSSING_COST = [0, -40, -32, 18, 28, 52, 92, 98]
cdef int[8] ENDINGS_COST = [0, 54, 22, 12, 6, 2, 0, 0]

cdef struct Walk:
    Slots covering    # the cards left that lie on others. The rest differ only in rank, which the crossings tell.
    uint64_t crossings  # four bits for each edge, and then the present rank
    Slots left
    Slots exposed
    uint32_t parent   # a step of the trail
    int16_t cost
    uint16_t used_up  # edges
    uint16_t one_left
    uint16_t endings
    uint8_t slot

cdef struct Course:  # the game as seen from one end
    const Cover* cover
    Slots first_cards
    Slots last_cards
    Slots covering
    int buried_cost[SLOTS]

cdef uint16_t SPARED[CYCLE][16]  # by the present rank and the ending


cdef void chart_endings() noexcept:
    cdef int rank, ending, edge
    for rank in range(CYCLE):
        for ending in range(CYCLE):
            for edge in range(CYCLE):
                SPARED[rank][ending] |= ((rank + edge - ending + CYCLE) % CYCLE % 2 == 0) << edge


chart_endings()


cdef inline unsigned int still_possible(const Walk* walk, int rank) noexcept nogil:
    cdef uint32_t used_up = walk.used_up | walk.used_up << CYCLE, one_left = walk.one_left | walk.one_left << CYCLE
    return walk.endings & possible_endings(used_up >> rank & ALL_EDGES, one_left >> rank & ALL_EDGES, SPARED[rank])


cdef inline int nth(const int* costs, int n) noexcept nogil:
    return costs[min(n, 7)]


cdef void plan_course(Course* course, const Cover* cover, const Deal* deal, bint backwards) noexcept nogil:
    cdef Slots exposed = uncovered(cover, deal.left, deal.left)
    cdef int slot
    course.cover, course.covering = cover, 0
    for slot in range(SLOTS):
        if deal.left & only(slot):
            course.covering |= <Slots>(cover.beneath[slot] & deal.left != 0) << slot
            course.buried_cost[slot] = nth(BURIED_COST, count_slots(cover.buried[slot] & deal.left))
    course.first_cards, course.last_cards = exposed, deal.left & ~course.covering
    if backwards:
        course.last_cards &= deal.fitting[deal.top]
    else:
        course.first_cards &= deal.fitting[deal.top]


cdef int begin_walk(Walk* walk, const Course* course, const Deal* deal, int slot) noexcept nogil:
    """The state after the first card. LOST or UNFIT if there is none."""
    cdef int visits[CYCLE]
    cdef int now = deal.ranks[slot] - ACE, rank, edge, twice, i, cost = START_COST - course.buried_cost[slot]
    memset(walk, 0, sizeof(Walk))
    walk.left, walk.slot = deal.left ^ only(slot), slot
    walk.exposed = uncovered(course.cover, walk.left, walk.left)
    cost -= nth(NTH_CARD_COST, count_slots(deal.of_rank[ACE + now]))
    for rank in range(CYCLE):
        visits[rank] = 2 * count_slots(walk.left & deal.of_rank[ACE + rank]) + (rank == now)
        walk.endings |= (walk.left & course.last_cards & deal.of_rank[ACE + rank] != 0) << rank
    for edge in range(CYCLE):
        twice = 1
        for i in range(CYCLE):
            twice += visits[(edge - i + CYCLE) % CYCLE] * (1 - 2 * (i % 2))
        if twice < 0 or twice > 2 * MOST_CROSSINGS:
            return LOST if twice < 0 else UNFIT
        walk.crossings |= <uint64_t>(twice // 2) << 4 * edge
        walk.used_up |= (twice == 0) << edge
        walk.one_left |= (twice == 2) << edge
        for i in range(1, twice // 2 + 1):
            cost += nth(NTH_CROSSING_COST, i)
    walk.crossings |= <uint64_t>now << RANK_SHIFT
    walk.cost, walk.endings = cost, still_possible(walk, now)
    return UNDECIDED if walk.endings else LOST


cdef inline void step(
    Workspace* w, Layer* children, const Course* course, const Walk* parent, uint32_t number, int rank, int edge
) noexcept nogil:
    """Adds the states in which a card of that rank has been played, across that edge."""
    cdef Slots of_rank = w.deal.of_rank[ACE + rank], playable = parent.exposed & of_rank
    cdef int crossings = parent.crossings >> 4 * edge & MOST_CROSSINGS, slot
    if not playable or not crossings:
        return
    cdef Walk walk = parent[0]
    walk.used_up |= (crossings == 1) << edge
    walk.one_left ^= (crossings <= 2) << edge
    walk.endings = still_possible(&walk, rank)
    # Of equal ranks, one that uncovers a card is at least as good as one that does not, and those are all alike.
    if playable & course.covering:
        playable &= course.covering
    else:
        playable &= -playable
        walk.endings &= ~((parent.left & of_rank & course.last_cards == playable) << rank)
    if not walk.endings and parent.left != playable:
        return
    walk.crossings = (parent.crossings - (1ULL << 4 * edge)) % (1ULL << RANK_SHIFT) | <uint64_t>rank << RANK_SHIFT
    walk.parent = number
    cdef int cost = nth(NTH_CROSSING_COST, crossings) + nth(NTH_CARD_COST, count_slots(parent.left & of_rank))
    cdef Walk* child
    cdef bint is_new
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        walk.left = parent.left ^ only(slot)
        walk.covering = walk.left & course.covering
        child = <Walk*>find_or_add(&w.hashed, children, sizeof(Walk), walk.covering, walk.crossings, &is_new)
        if is_new:
            walk.exposed = (parent.exposed ^ only(slot)) | uncovered_by(course.cover, slot, walk.left)
            walk.slot, walk.cost = slot, parent.cost - cost - course.buried_cost[slot]
            child[0] = walk


cdef int run_beam(Workspace* w, const Course* course, size_t width) except -1 nogil:
    """On a win, the trail's last step is the winning one."""
    cdef Layer* parents = &w.layers[0]
    cdef Layer* children = &w.layers[1]
    cdef Walk* walks
    cdef uint64_t* trail
    cdef uint16_t* costs
    cdef Slots first_cards = course.first_cards
    cdef size_t number
    cdef int rank, below, outcome
    cdef bint is_complete = True
    start_layer(&w.hashed, parents, sizeof(Walk), 0)
    while first_cards:
        outcome = begin_walk(<Walk*>parents.states.start + parents.count, course, &w.deal, lowest_slot(first_cards))
        if outcome == UNFIT:
            return UNFIT
        parents.count += outcome == UNDECIDED
        first_cards &= first_cards - 1
    w.steps = 0
    while parents.count:
        walks = <Walk*>parents.states.start
        trail = <uint64_t*>reserve(&w.meter, &w.trail, 8 * (w.steps + parents.count), 8 * w.steps) + w.steps
        start_layer(&w.hashed, children, sizeof(Walk), parents.count)
        for number in range(parents.count):
            trail[number] = <uint64_t>walks[number].parent << 8 | walks[number].slot
            w.steps += 1
            if not walks[number].left:
                return WON
            if <int64_t>children.count > w.states_left:
                break
            expect_children(&w.hashed, children, sizeof(Walk), STEP_WORK)
            rank = walks[number].crossings >> RANK_SHIFT
            below = rank - 1 if rank else CYCLE - 1
            step(w, children, course, &walks[number], w.steps, rank + 1 if rank + 1 < CYCLE else 0, rank)
            step(w, children, course, &walks[number], w.steps, below, below)
        if not count_states(w, children.count):
            return UNDECIDED
        if children.count > width:
            walks, costs = <Walk*>children.states.start, costs_for(&w.hashed, children)
            for number in range(children.count):
                costs[number] = walks[number].cost + nth(ENDINGS_COST, count_slots(walks[number].endings))
            is_complete &= keep_best(&w.hashed, children, sizeof(Walk), width)
        parents, children = children, parents
    return LOST if is_complete else UNDECIDED


cdef void follow_trail(Workspace* w, bint backwards) noexcept nogil:
    cdef const uint64_t* trail = <const uint64_t*>w.trail.start
    cdef size_t number = w.steps
    cdef int i
    w.length = count_slots(w.deal.left)
    for i in range(w.length):
        w.line[i if backwards else w.length - 1 - i] = (trail[number - 1] & 0xFF) // w.shape.depth
        number = trail[number - 1] >> 8


cdef int try_from(Workspace* w, const Course* courses, bint backwards, size_t width) except -1 nogil:
    cdef int outcome = run_beam(w, &courses[backwards], width)
    if outcome == WON:
        follow_trail(w, backwards)
    return outcome


cdef int find_circuit(Workspace* w) except -1 nogil:
    """WON with its line, LOST, UNDECIDED if the states ran out, or UNFIT for a game of another kind."""
    cdef const Deal* deal = &w.deal
    if deal.stock_size or deal.of_rank[JOKER] or not w.shape.rules.wraps or count_slots(deal.left) < 2:
        return UNFIT
    cdef Course courses[2]
    cdef int64_t spent[2]
    cdef size_t width = FIRST_WIDTH
    cdef int backwards, outcome
    plan_course(&courses[0], &w.shape.cover, deal, False)
    plan_course(&courses[1], &w.upside_down, deal, True)
    while width <= LAST_SHARED_WIDTH:
        for backwards in range(2):
            spent[backwards] = w.states_left
            outcome = try_from(w, courses, backwards, width)
            if outcome != UNDECIDED:
                return outcome
            spent[backwards] -= w.states_left
        width *= WIDENING
    outcome = UNDECIDED
    while outcome == UNDECIDED and w.states_left >= 0:
        outcome = try_from(w, courses, spent[1] < spent[0], width)
        width *= WIDENING
    return outcome
