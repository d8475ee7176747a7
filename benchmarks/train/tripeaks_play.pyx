"""Self-play for the TriPeaks network, by the method of self_play.pyx."""

include "core/record.pxi"
include "core/shape.pxi"
include "core/meter.pxi"
include "core/random.pxi"
include "tuned/any_layout/network/view.pxi"
include "tuned/any_layout/network/state.pxi"
include "tuned/any_layout/network/features.pxi"
include "tuned/any_layout/network/layers.pxi"
include "tuned/any_layout/network/lookahead.pxi"

cdef float LAMBDA = 0.5

# Each detour is taken once in so many choices.
cdef enum:
    SLIP_ODDS = 25
    CARELESS_SLIP_ODDS = 3  # in a careless game
    FORGETTING_ODDS = 100
    SHORTENING_ODDS = 400

cdef enum:
    CARELESS_ODDS = 8  # One game in so many is careless.
    OTHER_OPENING_ODDS = 16

cdef struct Step:
    State afterstate
    Value next_best  # the best afterstate's value, once chance had moved
    bint is_followed  # The next step is that afterstate.


cdef void move_by_chance(State* state, uint64_t* random) noexcept nogil:
    cdef int card, rank
    while True:
        card, rank = random_below(random, state.pool), ACE
        while card >= state.unseen[rank]:
            card -= state.unseen[rank]
            rank += 1
        turn_up(state, rank)
        if not state.turning:
            return


cdef void deal(const Shape* shape, State* state, uint64_t* random) noexcept nogil:
    memset(state, 0, sizeof(State))
    memset(state.unseen + ACE, SUITS, KING)
    state.left, state.pool, state.stock = only(TABLE) - 1, DECK, shape.stock_room
    state.turning = exposed_in(shape, state.left)
    move_by_chance(state, random)
    state.top = NO_CARD if random_below(random, OTHER_OPENING_ODDS) else OPEN_WASTE


cdef void forget_waste(State* state, uint64_t* random) noexcept nogil:
    """All of it but the top, or about half."""
    cdef uint8_t seen[RANKS]
    cdef int odds = 1 + random_below(random, 2), slot, rank, _card
    memset(seen, 0, sizeof(seen))
    seen[state.top] += 1
    for slot in range(TABLE):
        seen[state.ranks[slot]] += state.known >> slot & 1
    for rank in range(ACE, KING + 1):
        for _card in range(SUITS - seen[rank] - state.unseen[rank]):
            if not random_below(random, odds):
                state.unseen[rank] += 1
                state.pool += 1


cdef int play_game(Lookahead* search, uint64_t* random, Step* steps) except -1 nogil:
    """Returns the number of steps. Each turns up a card, so there are fewer than a deck has."""
    cdef State state
    cdef Choices choices
    cdef int count = 0, place
    cdef int slip_odds = SLIP_ODDS if random_below(random, CARELESS_ODDS) else CARELESS_SLIP_ODDS
    cdef bint forgets, shortens
    deal(search.shape, &state, random)
    while True:
        choices.count = 0
        follow_runs(search, &state, &choices)
        place = 0 if random_below(random, slip_odds) else random_below(random, choices.count)
        state = choices.best_first[place].afterstate
        forgets, shortens = not random_below(random, FORGETTING_ODDS), not random_below(random, SHORTENING_ODDS)
        if forgets:
            forget_waste(&state, random)
        if shortens:
            state.stock = random_below(random, state.stock + 1)
        if count:
            steps[count - 1].next_best = choices.best_first[0].value
            steps[count - 1].is_followed = not (place or forgets or shortens or has_ended(&state))
        if has_ended(&state):
            return count
        steps[count].afterstate = state
        count += 1
        move_by_chance(&state, random)


cdef void backward(
    const Weights* weights, const Features* features, const Activations* a, const float* targets, Weights* gradient
) noexcept nogil:
    """Adds the gradient of both outputs' cross-entropy."""
    cdef float by_rank[(KING + OVERHANG) * CHANNELS]
    cdef float of_game[CHANNELS + HIDDEN]
    cdef float pooled[CHANNELS]
    cdef float* hidden = of_game + CHANNELS
    cdef float error
    cdef int i, j
    memset(of_game, 0, sizeof(of_game))
    memset(pooled, 0, sizeof(pooled))
    for i in range(OUTPUTS):
        error = a.outputs[i] - targets[i]
        add_scaled(gradient.output[i], a.hidden, error, HIDDEN)
        add_scaled(hidden, weights.output[i], error, HIDDEN)
    gate(hidden, hidden, a.hidden, HIDDEN)
    for i in range(CHANNELS):
        add_scaled(gradient.dense[i], hidden, a.pooled[i], HIDDEN)
    for j in range(HIDDEN):
        if a.hidden[j] > 0:
            for i in range(CHANNELS):
                pooled[i] += weights.dense[i][j] * (hidden[j] / KING)
    for i in range(KING):
        gate(by_rank + CHANNELS * i, pooled, a.by_rank + CHANNELS * i, CHANNELS)
        add_to(of_game, by_rank + CHANNELS * i, CHANNELS)
    memcpy(by_rank + KING * CHANNELS, by_rank, OVERHANG * CHANNELS * sizeof(float))
    for i in range(features.of_ranks):
        add_to(gradient.of_rank[features.rank_rows[i]], by_rank + CHANNELS * features.ranks[i], WINDOW * CHANNELS)
    for i in range(features.of_game):
        add_to(gradient.of_game[features.game_rows[i]], of_game, CHANNELS + HIDDEN)


cdef float learn_from(const Lookahead* search, const Step* steps, int count, Weights* gradient) noexcept nogil:
    """Adds the game's gradient, and returns the squared errors of its chances."""
    cdef Features features
    cdef Activations activations
    cdef float targets[<int>OUTPUTS]
    cdef float chance = 0, cards_left = 0, carried, errors = 0
    cdef int number
    for number in range(count - 1, -1, -1):
        carried = LAMBDA * steps[number].is_followed
        chance = carried * chance + (1 - carried) * steps[number].next_best.chance
        cards_left = carried * cards_left + (1 - carried) * steps[number].next_best.cards_left
        targets[<int>CHANCE], targets[<int>SHARE_LEFT] = chance, cards_left / count_slots(steps[number].afterstate.left)
        list_features(search.shape, &steps[number].afterstate, &features)
        forward(search.weights, &features, &activations)
        backward(search.weights, &features, &activations, targets, gradient)
        errors += (activations.outputs[<int>CHANCE] - chance) ** 2
    return errors


def self_play(weights, gradient, frame, rules, int games, uint64_t seed):
    """Adds to `gradient`. Returns how many afterstates were learnt from, and the squared errors of their chances."""
    cdef Shape shape
    cdef Step steps[DECK]
    cdef Meter meter = Meter(NULL, 0, FIRST_REPORT, 0, NULL)
    cdef Lookahead search = Lookahead(&shape, as_weights(weights), &meter, 0)
    cdef Weights* sums = as_weights(gradient)
    cdef int count, total = 0, _game
    cdef double errors = 0
    read_shape(&shape, frame, rules)
    check_shape(&shape)
    with nogil:
        for _game in range(games):
            count = play_game(&search, &seed, steps)
            errors += learn_from(&search, steps, count, sums)
            total += count
    return total, errors
