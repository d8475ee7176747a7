# One pass over the states of a game, fullest tableau first.
#
# A layer holds the states with one number of cards left. Draws and held cards stay within it, so they are followed at
# once. A layer that is too large keeps only its most promising states, and a pass that dropped none has seen all.
#
# Needs core/buffer.pxi, core/layer.pxi, core/state.pxi, general/bounds.pxi, guesses.pxi, ceilings.pxi and nodes.pxi.

from libc.stdint cimport INT64_MAX, INT64_MIN

# A merit orders the endings of lines: by points, then by fewer cards left, then on a win by more stock left.
ctypedef int64_t Merit

cdef enum:
    CARD = 1 << 7  # of merit
    POINT_BITS = 14
    POINT = 1 << POINT_BITS
    LONGEST_GAME = SLOTS + 2 * LONGEST_STOCK  # moves, with those from the hand
    NO_STEP = 0
    BOUND_WORK = 70
    EXPANSION_WORK = 40
    DRAW_WORK = 8
    UNDO_COST = 8  # of each standing move that a look takes back, where a card costs 10
    LOOK_DRAW_COST = 10

cdef Merit NO_MERIT = INT64_MIN // 4
cdef Merit UNBEATABLE = INT64_MAX // 4

cdef struct Search:
    Meter meter
    Game game
    Order order
    Bounds bounds
    Ceilings ceilings
    HashIndex chooser  # It has the costs of the layer that is being cut.
    Nodes sets[SLOTS + 2]
    Nodes* unused[SLOTS + 2]
    int unused_count
    Nodes* layers[SLOTS + 1]  # by the cards left
    Nodes* asides  # the layer's nodes after a held card, and those that wait to draw
    Buffer trail   # of steps
    size_t steps
    int64_t states_left

    # The question.
    Slots unknown
    Guesses guesses
    bint must_clear
    bint is_looking  # The aim is to turn up an unknown card.
    int standing     # moves that a look may take back. A state's points are then those of them that it keeps.
    Merit enough     # The first line with this much ends the search.
    int most_cards, least_stock  # of any ending that could beat the best
    bint first_draws_are_best    # A later draw for the same match can gain nothing.
    int64_t point_unit           # of the points that a beam counts as one step of cost

    Merit best
    int length  # of the best line, or -1 if there is none
    uint8_t line[LONGEST_GAME]
    Nodes looks


cdef inline Merit merit_of(const State* state) noexcept nogil:
    cdef int cards = count_slots(state.left)
    return <Merit>state.points * POINT + (SLOTS - cards) * CARD + (0 if cards else stock_left(state))


cdef int write_line(const Search* s, Step step, uint8_t* line) noexcept nogil:
    """Returns its length."""
    cdef int length = 0 if step.parent == NO_STEP else write_line(s, (<Step*>s.trail.start)[step.parent], line)
    memset(line + length, STOCK_MOVE, step.draws)
    if step.move == NO_MOVE:
        return length + step.draws
    line[length + step.draws] = as_written(&s.game, step.move)
    return length + step.draws + 1


cdef void aim_above(Search* s, Merit merit) noexcept nogil:
    """Without a scoring, a merit says what a better ending must leave."""
    cdef int cards = SLOTS - merit // CARD
    s.best = merit
    if not s.game.is_scored and merit > 0:
        s.most_cards, s.least_stock = min(max(cards - 1, 0), s.most_cards), 0 if cards else merit % CARD + 1


cdef inline void consider_stopping(Search* s, const State* state, Step step) noexcept nogil:
    cdef Merit merit = merit_of(state)
    if merit > s.best and not (s.must_clear and state.left):
        s.length = write_line(s, step, s.line)
        aim_above(s, merit)


cdef inline bint is_outscored(const Search* s, const State* state) noexcept nogil:
    return s.game.is_scored and (most_points(&s.ceilings, &s.game, state) + 1) * POINT <= s.best + 1


cdef inline Nodes* layer_for(Search* s, int cards) noexcept nogil:
    if s.layers[cards] == NULL:
        s.unused_count -= 1
        s.layers[cards] = s.unused[s.unused_count]
    return s.layers[cards]


cdef inline int add_to(Search* s, Nodes* nodes, const State* state, Step step) except -1 nogil:
    s.states_left -= add_node(&s.meter, &s.order, nodes, state, step)
    return 0


cdef inline int leave_by(Search* s, const State* before, Step step, Slots slots) except -1 nogil:
    """Makes each of these matches or taps."""
    cdef State state
    while slots:
        step.move, state = lowest_slot(slots), before[0]
        slots &= slots - 1
        apply(&s.game, &state, step.move)
        if s.is_looking and state.exposed & s.unknown:
            add_to(s, &s.looks, &state, step)
            continue
        consider_stopping(s, &state, step)
        if not is_over(&state):
            add_to(s, layer_for(s, count_slots(state.left)), &state, step)
    return 0


cdef int leave_by_guess(Search* s, const State* before, Step step) except -1 nogil:
    """Makes each match that needs an unknown card, on the waste or on the table, to have a certain rank."""
    cdef Slots free = free_slots(&s.game, before), slots
    cdef unsigned int ranks = s.guesses.ranks
    cdef State state
    cdef int rank, slot
    if before.top != UNKNOWN:
        ranks &= s.game.shape.takes[before.top] if free & s.unknown else 0
    while ranks:
        rank, state = lowest_slot(ranks), before[0]
        ranks &= ranks - 1
        if not take_guess(&s.guesses, &state, rank):
            continue
        if before.top == UNKNOWN:
            state.top = rank
            leave_by(s, &state, step, free & s.game.fitting[rank])
            leave_by_guess(s, &state, step)
            continue
        slots = free & s.unknown
        while slots:
            slot = lowest_slot(slots)
            slots &= slots - 1
            s.game.ranks[slot] = rank
            leave_by(s, &state, step, only(slot))
            s.game.ranks[slot] = NO_CARD
    return 0


cdef int play_held_cards(Search* s, const State* before, Step step) except -1 nogil:
    cdef Moves held = Moves(0, 0, False, before.hand), moves
    cdef State state
    step.move = take_move(&held)
    while step.move != NO_MOVE:
        state = before[0]
        apply(&s.game, &state, step.move)
        moves = legal_moves(&s.game, &state)
        # Under when-stuck, a card that nothing goes on can still be a way to draw.
        if not state.has_exploded and (moves.matches or moves.taps or s.order.when_stuck or s.guesses.ranks):
            add_to(s, s.asides, &state, step)
        step.move = take_move(&held)
    return 0


cdef inline bint may_draw(const Search* s, const State* state, const Moves* moves) noexcept nogil:
    """Under when-stuck, an unknown card could forbid it. Only a search that guesses draws all the same."""
    cdef bint is_in_doubt = s.order.when_stuck and (state.top == UNKNOWN or state.exposed & s.unknown)
    return moves.may_draw and (s.guesses.ranks or not is_in_doubt)


cdef inline int go_on(Search* s, Node node) except -1 nogil:
    cdef Moves moves = legal_moves(&s.game, &node.state)
    cdef Step step = Step(s.steps, 0, NO_MOVE, 0, IN_TURN)
    (<Step*>reserve(&s.meter, &s.trail, (s.steps + 1) * sizeof(Step), s.steps * sizeof(Step)))[s.steps] = node.step
    s.steps += 1
    leave_by(s, &node.state, step, moves.matches | moves.taps)
    if s.guesses.ranks:
        leave_by_guess(s, &node.state, step)
    if moves.hand:
        play_held_cards(s, &node.state, step)
    if may_draw(s, &node.state, &moves):
        node.state.top, node.state.streak, node.state.run, step.kind = NO_CARD, 0, 0, WAITING
        if not is_outscored(s, &node.state):
            add_to(s, s.asides, &node.state, step)
    return spend(&s.meter, EXPANSION_WORK)


cdef inline int draw_through(Search* s, Node node) except -1 nogil:
    """Goes on from each card of the stock in turn."""
    cdef State* state = &node.state
    cdef Step step = node.step
    cdef Moves moves
    cdef Slots served = 0
    cdef unsigned int tops_served = 0
    cdef bint skips = s.first_draws_are_best and may_skip(&s.order, state, IN_TURN)
    cdef int draws = stock_left(state) + prospects_of(&s.game, state).stock - s.least_stock
    step.kind = IN_TURN
    while step.draws < draws:
        step.card, step.draws = next_in_stock(state), step.draws + 1
        apply(&s.game, state, STOCK_MOVE)
        if s.is_looking and state.top == UNKNOWN:
            return add_to(s, &s.looks, state, step)
        if s.game.is_scored:
            consider_stopping(s, state, step)
        if state.has_exploded:
            break
        moves = legal_moves(&s.game, state)
        leave_by(s, state, step, moves.matches & ~served | moves.taps)
        served |= moves.matches if skips else 0
        if s.guesses.ranks and not tops_served >> state.top & 1:
            leave_by_guess(s, state, step)
            tops_served |= skips << state.top
        # A draw before a held card ends the streak. That can pay, as it changes which spare cards a later reward gives.
        if moves.hand and (s.game.is_scored or not skips or s.game.every and step.draws == 1):
            play_held_cards(s, state, step)
        if not may_draw(s, state, &moves):
            break
    return spend(&s.meter, EXPANSION_WORK + DRAW_WORK * step.draws)


cdef inline bint has_ended(const Search* s) noexcept nogil:
    return s.states_left < 0 or s.best >= s.enough


cdef int expand_asides(Search* s, int kind, size_t first) except -1 nogil:
    cdef Node node
    while first < s.asides.layer.count and not has_ended(s):
        node = nodes_of(s.asides)[first]
        if node.step.kind == kind:
            nodes_of(s.asides)[first].step.kind = SPENT
            if kind == IN_TURN:
                go_on(s, node)
            else:
                draw_through(s, node)
        first += 1
    return 0


cdef inline int cost_of_look(const Search* s, const State* state) noexcept nogil:
    """A guess at how far a state is from a win, with the way back to it."""
    cdef int drawn = state.taken - stock_left(state), undos = s.standing - state.points
    cdef int held = count_held(state.hand)
    return max(weight_of(&s.bounds, state.left) + UNDO_COST * undos + LOOK_DRAW_COST * (drawn - 4 * held), 0)


cdef inline int cards_to_guess(const Search* s, const State* state) noexcept nogil:
    """Each could take one card that no known card can."""
    cdef uint64_t to_come = state.queue | state.stacked | ~lowest_bits(state.taken)
    cdef int cards = count_slots(state.left & s.unknown) + count_slots(to_come & s.bounds.reserve_of_rank[UNKNOWN])
    return cards + (state.top == UNKNOWN)


cdef inline int cost_in_beam(const Search* s, const State* state) noexcept nogil:
    if s.is_looking:
        return cost_of_look(s, state)
    if is_outscored(s, state):
        return DOOMED
    cdef int stranded = 0 if s.most_cards >= SLOTS else stranded_cards(&s.bounds, &s.game, state, s.least_stock)
    if s.guesses.ranks:
        stranded = max(stranded - cards_to_guess(s, state), 0)
    if stranded > s.most_cards:
        return DOOMED
    cdef int64_t cost = cost_of_state(&s.bounds, &s.game, state, stranded) - state.points // s.point_unit
    return min(max(cost, 0), DOOMED - 1)


cdef int keep_promising(Search* s, Nodes* nodes, size_t width) except -1 nogil:
    """Says whether it kept all that could matter. The set can then be read, but not added to."""
    cdef uint16_t* costs = costs_for(&s.chooser, &nodes.layer)
    cdef const Node* node = nodes_of(nodes)
    cdef size_t number
    for number in range(nodes.layer.count):
        costs[number] = DOOMED if node[number].step.kind == SPENT else cost_in_beam(s, &node[number].state)
        spend(&s.meter, BOUND_WORK)
    return keep_best(&s.chooser, &nodes.layer, sizeof(Node), width)


cdef int expand_layer(Search* s, Nodes* layer, size_t width) except -1 nogil:
    cdef size_t filled = layer.layer.count, number, first = 0, last
    cdef bint is_whole = keep_promising(s, layer, width)
    for number in range(layer.layer.count):
        if not has_ended(s):
            go_on(s, nodes_of(layer)[number])
    while first < s.asides.layer.count:  # Draws come last, when the fewest nodes are left to wait.
        expand_asides(s, IN_TURN, first)
        last = s.asides.layer.count
        expand_asides(s, WAITING, first)
        first = last
    empty_nodes(s.asides)
    layer.layer.count = filled
    return is_whole


cdef void begin_pass(Search* s) noexcept nogil:
    cdef int i
    s.asides, s.unused_count, s.steps = &s.sets[SLOTS + 1], SLOTS + 1, NO_STEP + 1
    for i in range(SLOTS + 1):
        s.unused[i], s.layers[i] = &s.sets[i], NULL


cdef int run_pass(Search* s, size_t width) except -1 nogil:
    """From the nodes that have been put in its layers. Says whether it left no state out."""
    cdef bint is_whole = True
    cdef int cards
    reserve(&s.meter, &s.trail, sizeof(Step), 0)
    for cards in range(SLOTS, 0, -1):
        if s.layers[cards] != NULL:
            if has_ended(s) or not expand_layer(s, s.layers[cards], width):
                is_whole = False
            empty_nodes(s.layers[cards])
            s.unused[s.unused_count] = s.layers[cards]
            s.unused_count += 1
    return is_whole and s.states_left >= 0
