"""The value of each move in any game, to a player who sees no card that lies face down, in the stock or spare.

Nothing here is ever told those cards: it gets the ranks that can be seen, and how many of each cannot.
"""

include "core/record.pxi"
include "core/shape.pxi"
include "core/game.pxi"
include "core/state.pxi"
include "core/state_records.pxi"
include "core/meter.pxi"
include "core/random.pxi"
include "view.pxi"
include "endgame.pxi"
include "survey.pxi"
include "features.pxi"
include "layers.pxi"
include "lookahead.pxi"
include "deepening.pxi"
include "trials.pxi"


def exactly(given, long most_states, int64_t most_work, rewards, allowance):
    """The win chance and the cost (endgame.pxi) of each legal move, or None if that takes more states or more work."""
    cdef View view
    cdef Outlook values[MOST_MOVES]
    cdef Meter meter = new_meter(allowance)
    cdef Endgame endgame
    cdef bint is_known
    read_view(&view, given, rewards)
    if count_slots(view.hidden) > MOST_HIDDEN:
        return None
    prepare_endgame(&endgame, &meter, &view)
    endgame.states_left, endgame.work_left = most_states, most_work
    with nogil:
        is_known = value_exactly(&endgame, values)
    report_work(&meter)
    return [(values[i].chance, values[i].cost) for i in range(view.move_count)] if is_known else None


cdef int read_for_network(View* view, Survey* survey, given) except -1:
    read_view(view, given)
    if view.pool < (1 if view.is_endless else count_slots(view.hidden) + view.game.reserve_size):
        raise ValueError("the unseen cards do not add up")
    survey_layout(survey, view)
    return 0


def look_ahead(given, weights, int depth, int64_t work, int64_t race_work, allowance):
    """The network's estimate of the same, from so many cards ahead if that work is enough."""
    cdef View view
    cdef Survey survey
    cdef Value values[MOST_MOVES]
    cdef Meter meter = new_meter(allowance)
    cdef Lookahead search = Lookahead(&view, &survey, as_weights(weights), &meter, 0)
    read_for_network(&view, &survey, given)
    with nogil:
        value_by_looking_ahead(&search, Budget(depth, work, race_work), values)
    report_work(&meter)
    return as_pairs(&view, values)


def try_out(given, weights, int place, int games, uint64_t seed, int64_t work, allowance):
    """The chance after the move in that place, by so many games that the network plays within that work."""
    cdef View view
    cdef Survey survey
    cdef Meter meter = new_meter(allowance)
    cdef Lookahead search = Lookahead(&view, &survey, as_weights(weights), &meter, work)
    cdef float chance
    read_for_network(&view, &survey, given)
    if not 0 <= place < view.move_count:
        raise ValueError("there is no such move")
    with nogil:
        chance_by_trials(&search, view.moves[place], games, seed, &chance)
    report_work(&meter)
    return chance
