"""Temporal-difference learning, TD(lambda): the network plays, and each afterstate learns from the values that follow.

Hints are also asked for after poor moves, with only part of the waste, and with held cards kept to the end. So the
games take such detours, and no value is carried back across one.
"""

include "core/record.pxi"
include "core/shape.pxi"
include "core/game.pxi"
include "core/state.pxi"
include "core/state_records.pxi"
include "core/meter.pxi"
include "core/random.pxi"
include "general/hints/view.pxi"
include "general/hints/survey.pxi"
include "general/hints/features.pxi"
include "general/hints/layers.pxi"
include "general/hints/lookahead.pxi"
include "general/hints/deepening.pxi"
include "dealing.pxi"
include "gradients.pxi"
include "following.pxi"

cdef float LAMBDA = 0.65

# Each detour is taken once in so many choices.
cdef enum:
    SLIP_ODDS = 30
    CARELESS_SLIP_ODDS = 3  # in a careless game
    FORGETTING_ODDS = 200
    REGAINING_ODDS = 25

cdef enum:
    CARELESS_ODDS = 12  # One game in so many is careless.
    GAME_WORK = 20_000_000  # Few games need so much.

cdef struct Step:
    Features features  # of an afterstate
    Value next_best  # the best afterstate's value, once chance had moved
    bint is_followed  # The next step is that afterstate.

cdef Step steps[SLOTS + LONGEST_STOCK]


cdef void forget_waste(View* view, const View* undealt, const State* state, uint64_t* random) noexcept nogil:
    """All of it but the top, or about half."""
    cdef int odds = 1 + random_below(random, 2), rank, seen, _card
    for rank in range(ACE, RANKS):
        seen = count_slots(view.game.of_rank[rank] & state.left) + (rank == state.top)
        for _card in range(undealt.unseen[rank] - view.unseen[rank] - seen):
            count_unseen(view, rank, not random_below(random, odds))


cdef int play_game(Level level, const Weights* weights, uint64_t* random, Step* steps) except -1:
    """Returns the number of steps. Each turns up a card of the table or of the stock."""
    cdef View view = level.view
    cdef Meter meter = Meter(NULL, 0, FIRST_REPORT, 0, NULL)
    cdef Lookahead search = Lookahead(&view, &level.survey, weights, &meter, GAME_WORK)
    cdef State state
    cdef Choices choices
    cdef int count = 0, place
    cdef int slip_odds = SLIP_ODDS if random_below(random, CARELESS_ODDS) else CARELESS_SLIP_ODDS
    cdef bint forgets, regains, goes_on
    cdef Slots turning
    level.survey.view = &view
    deal(&search, &state, level.shortest_stock, random)
    while True:
        follow_runs(&search, &state, &choices)
        place = 0 if random_below(random, slip_odds) else random_below(random, choices.count)
        state, forgets = choices.best_first[place].state, not random_below(random, FORGETTING_ODDS)
        regains = view.start.hand and not state.hand and not random_below(random, REGAINING_ODDS)
        goes_on = awaits_chance(&view, &state)
        if forgets:
            forget_waste(&view, &level.view, &state, random)
        if regains:
            state.hand = view.start.hand
        if count:
            steps[count - 1].next_best = choices.best_first[0].value
            steps[count - 1].is_followed = goes_on and not (place or forgets or regains)
        if not goes_on:
            return count
        list_features(&steps[count].features, &level.survey, &state)
        count += 1
        turning = state.exposed & view.hidden
        turn_up(&view, &state, turning & -turning, random)


cdef float learn_from(const Weights* weights, const Step* steps, int count, Weights* gradient) noexcept nogil:
    """Adds the game's gradient, and returns the squared errors of its chances."""
    cdef Activations activations
    cdef float targets[OUTPUTS]
    cdef float chance = 0, cards_left = 0, carried, errors = 0
    cdef int number
    for number in range(count - 1, -1, -1):
        carried = LAMBDA * steps[number].is_followed
        chance = carried * chance + (1 - carried) * steps[number].next_best.chance
        cards_left = carried * cards_left + (1 - carried) * steps[number].next_best.cards_left
        targets[CHANCE], targets[SHARE_LEFT] = chance, cards_left / steps[number].features.cards
        forward(weights, &steps[number].features, &activations)
        backward(weights, &steps[number].features, &activations, targets, gradient)
        errors += (activations.outputs[CHANCE] - chance) ** 2
    return errors


def play(levels, weights, gradient, uint64_t seed):
    """A game of each level, which adds to `gradient`. Returns the afterstates, and their chances' squared errors."""
    cdef const Weights* learnt = as_weights(weights)
    cdef Weights* sums = as_weights(gradient)
    cdef int count, total = 0
    cdef double errors = 0
    for level in levels:
        count = play_game(level, learnt, &seed, steps)
        errors += learn_from(learnt, steps, count, sums)
        total += count
    return total, errors
