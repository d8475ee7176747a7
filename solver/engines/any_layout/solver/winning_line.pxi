# The line to a win in a game with no stock, in which kings and aces wrap.
#
# A rating counts its critical moves along this line, and must never change. So the costs and widths here are fixed, and
# so is the order in which states are found. circuit.pxi, which only gives verdicts, is quicker and free to change.
#
# Beams of growing width look for a win. One that never had to drop a state proves that there is none. The first
# few take turns from the first card and from the last, as many deals are far easier from one end.
#
# Needs common/record.pxi, common/shape.pxi, common/buffer.pxi, common/layer.pxi, workspace.pxi and crossings.pxi.

from libc.stdint cimport int16_t

cdef extern from "winning_line.h" nogil:
    unsigned int possible_endings(uint16_t used_up, uint16_t one_left, const uint16_t* spared_by_ending)

cdef enum:
    ALL_EDGES = (1 << CYCLE) - 1
    RANK_SHIFT = 4 * CYCLE
    STEP_WORK = 60  # for each state that a beam keeps

# A beam keeps the states that cost least: those with few cards buried, with ranks and edges used evenly, and with many
# endings open.
cdef enum:
    FIRST_LINE_WIDTH = 8
    LINE_WIDENING = 5
    LAST_SHARED_WIDTH = 200  # after it, only the end whose beam had less to see goes on
    LINE_START_COST = 15_000  # so that no cost falls below zero

cdef int[8] LINE_BURIED_COST = [0, 36, 59, 72, 84, 94, 102, 108]
cdef int[8] LINE_CARD_COST = [0, 0, -14, 2, 42, 50, 56, 60]
cdef int[8] LINE_CROSSING_COST = [0, -40, -32, 18, 28, 52, 92, 98]
cdef int[8] LINE_ENDINGS_COST = [0, 54, 22, 12, 6, 2, 0, 0]

cdef struct LineState:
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

cdef struct LineEnd:  # the game as seen from one end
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


cdef inline unsigned int still_possible(const LineState* state, int rank) noexcept nogil:
    cdef uint32_t used_up = state.used_up | state.used_up << CYCLE, one_left = state.one_left | state.one_left << CYCLE
    return state.endings & possible_endings(used_up >> rank & ALL_EDGES, one_left >> rank & ALL_EDGES, SPARED[rank])


cdef inline int nth(const int* costs, int n) noexcept nogil:
    return costs[min(n, 7)]


cdef void plan_end(LineEnd* end, const Cover* cover, const Deal* deal, bint backwards) noexcept nogil:
    cdef Slots exposed = uncovered(cover, deal.left, deal.left)
    cdef int slot
    end.cover, end.covering = cover, 0
    for slot in range(SLOTS):
        if deal.left & only(slot):
            end.covering |= <Slots>(cover.beneath[slot] & deal.left != 0) << slot
            end.buried_cost[slot] = nth(LINE_BURIED_COST, count_slots(cover.buried[slot] & deal.left))
    end.first_cards, end.last_cards = exposed, deal.left & ~end.covering
    if backwards:
        end.last_cards &= deal.fitting[deal.top]
    else:
        end.first_cards &= deal.fitting[deal.top]


cdef int begin_line(LineState* state, const LineEnd* end, const Deal* deal, int slot) noexcept nogil:
    """The state after the first card. LOST or UNFIT if there is none."""
    cdef int visits[CYCLE]
    cdef int now = deal.ranks[slot] - ACE, rank, edge, twice, i, cost = LINE_START_COST - end.buried_cost[slot]
    memset(state, 0, sizeof(LineState))
    state.left, state.slot = deal.left ^ only(slot), slot
    state.exposed = uncovered(end.cover, state.left, state.left)
    cost -= nth(LINE_CARD_COST, count_slots(deal.of_rank[ACE + now]))
    for rank in range(CYCLE):
        visits[rank] = 2 * count_slots(state.left & deal.of_rank[ACE + rank]) + (rank == now)
        state.endings |= (state.left & end.last_cards & deal.of_rank[ACE + rank] != 0) << rank
    for edge in range(CYCLE):
        twice = 1
        for i in range(CYCLE):
            twice += visits[(edge - i + CYCLE) % CYCLE] * (1 - 2 * (i % 2))
        if twice < 0 or twice > 2 * MOST_CROSSINGS:
            return LOST if twice < 0 else UNFIT
        state.crossings |= <uint64_t>(twice // 2) << 4 * edge
        state.used_up |= (twice == 0) << edge
        state.one_left |= (twice == 2) << edge
        for i in range(1, twice // 2 + 1):
            cost += nth(LINE_CROSSING_COST, i)
    state.crossings |= <uint64_t>now << RANK_SHIFT
    state.cost, state.endings = cost, still_possible(state, now)
    return UNDECIDED if state.endings else LOST


cdef inline void step(
    Workspace* w, Layer* children, const LineEnd* end, const LineState* parent, uint32_t number, int rank, int edge
) noexcept nogil:
    """Adds the states in which a card of that rank has been played, across that edge."""
    cdef Slots of_rank = w.deal.of_rank[ACE + rank], playable = parent.exposed & of_rank
    cdef int crossings = parent.crossings >> 4 * edge & MOST_CROSSINGS, slot
    if not playable or not crossings:
        return
    cdef LineState state = parent[0]
    state.used_up |= (crossings == 1) << edge
    state.one_left ^= (crossings <= 2) << edge
    state.endings = still_possible(&state, rank)
    # Of equal ranks, one that uncovers a card is at least as good as one that does not, and those are all alike.
    if playable & end.covering:
        playable &= end.covering
    else:
        playable &= -playable
        state.endings &= ~((parent.left & of_rank & end.last_cards == playable) << rank)
    if not state.endings and parent.left != playable:
        return
    state.crossings = (parent.crossings - (1ULL << 4 * edge)) % (1ULL << RANK_SHIFT) | <uint64_t>rank << RANK_SHIFT
    state.parent = number
    cdef int cost = nth(LINE_CROSSING_COST, crossings) + nth(LINE_CARD_COST, count_slots(parent.left & of_rank))
    cdef LineState* child
    cdef bint is_new
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        state.left = parent.left ^ only(slot)
        state.covering = state.left & end.covering
        child = <LineState*>find_or_add(
            &w.hashed, children, sizeof(LineState), state.covering, state.crossings, &is_new
        )
        if is_new:
            state.exposed = (parent.exposed ^ only(slot)) | uncovered_by(end.cover, slot, state.left)
            state.slot, state.cost = slot, parent.cost - cost - end.buried_cost[slot]
            child[0] = state


cdef int run_line_beam(Workspace* w, const LineEnd* end, size_t width) except -1 nogil:
    """On a win, the trail's last step is the winning one."""
    cdef Layer* parents = &w.layers[0]
    cdef Layer* children = &w.layers[1]
    cdef LineState* states
    cdef uint64_t* trail
    cdef uint16_t* costs
    cdef Slots first_cards = end.first_cards
    cdef size_t number
    cdef int rank, below, outcome
    cdef bint is_complete = True
    start_layer(&w.hashed, parents, sizeof(LineState), 0)
    while first_cards:
        outcome = begin_line(<LineState*>parents.states.start + parents.count, end, &w.deal, lowest_slot(first_cards))
        if outcome == UNFIT:
            return UNFIT
        parents.count += outcome == UNDECIDED
        first_cards &= first_cards - 1
    w.steps = 0
    while parents.count:
        states = <LineState*>parents.states.start
        trail = <uint64_t*>reserve(&w.meter, &w.trail, 8 * (w.steps + parents.count), 8 * w.steps) + w.steps
        start_layer(&w.hashed, children, sizeof(LineState), parents.count)
        for number in range(parents.count):
            trail[number] = <uint64_t>states[number].parent << 8 | states[number].slot
            w.steps += 1
            if not states[number].left:
                return WON
            if <int64_t>children.count > w.states_left:
                break
            expect_children(&w.hashed, children, sizeof(LineState), STEP_WORK)
            rank = states[number].crossings >> RANK_SHIFT
            below = rank - 1 if rank else CYCLE - 1
            step(w, children, end, &states[number], w.steps, rank + 1 if rank + 1 < CYCLE else 0, rank)
            step(w, children, end, &states[number], w.steps, below, below)
        if not count_states(w, children.count):
            return UNDECIDED
        if children.count > width:
            states, costs = <LineState*>children.states.start, costs_for(&w.hashed, children)
            for number in range(children.count):
                costs[number] = states[number].cost + nth(LINE_ENDINGS_COST, count_slots(states[number].endings))
            is_complete &= keep_best(&w.hashed, children, sizeof(LineState), width)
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


cdef int try_line_from(Workspace* w, const LineEnd* ends, bint backwards, size_t width) except -1 nogil:
    cdef int outcome = run_line_beam(w, &ends[backwards], width)
    if outcome == WON:
        follow_trail(w, backwards)
    return outcome


cdef int find_winning_line(Workspace* w) except -1 nogil:
    """WON with its line, LOST, UNDECIDED if the states ran out, or UNFIT for a game of another kind."""
    cdef const Deal* deal = &w.deal
    if deal.stock_size or deal.of_rank[JOKER] or not w.shape.rules.wraps or count_slots(deal.left) < 2:
        return UNFIT
    cdef LineEnd ends[2]
    cdef int64_t spent[2]
    cdef size_t width = FIRST_LINE_WIDTH
    cdef int backwards, outcome
    plan_end(&ends[0], &w.shape.cover, deal, False)
    plan_end(&ends[1], &w.upside_down, deal, True)
    while width <= LAST_SHARED_WIDTH:
        for backwards in range(2):
            spent[backwards] = w.states_left
            outcome = try_line_from(w, ends, backwards, width)
            if outcome != UNDECIDED:
                return outcome
            spent[backwards] -= w.states_left
        width *= LINE_WIDENING
    outcome = UNDECIDED
    while outcome == UNDECIDED and w.states_left >= 0:
        outcome = try_line_from(w, ends, spent[1] < spent[0], width)
        width *= LINE_WIDENING
    return outcome
