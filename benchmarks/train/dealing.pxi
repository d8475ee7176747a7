# A level, and its cards, which are chosen only as they turn up.
#
# Needs core/random.pxi and general/hints/lookahead.pxi.

cdef enum:
    ANY_STOCK_ODDS = 12  # One game in so many has a stock of any size.


cdef class Level:
    """Before its deal: every card that has a rank is hidden. Each game has a stock from the shortest to the view's."""

    cdef View view
    cdef Survey survey
    cdef int shortest_stock

    def __init__(self, view, int shortest_stock):
        read_view(&self.view, view)
        survey_layout(&self.survey, &self.view)
        self.shortest_stock = shortest_stock


cdef int take_unseen(View* view, uint64_t* random) noexcept nogil:
    cdef int card = random_below(random, view.pool), rank = ACE
    while card >= view.unseen[rank]:
        card -= view.unseen[rank]
        rank += 1
    count_unseen(view, rank, -1)
    return rank


cdef void turn_up(View* view, State* state, Slots slots, uint64_t* random) noexcept nogil:
    """Those slots, and any card that has been drawn."""
    while slots:
        toggle_hidden(view, lowest_slot(slots), take_unseen(view, random))
        slots &= slots - 1
    if state.top == UNKNOWN:
        state.top = take_unseen(view, random)


cdef int cut_stock(Lookahead* search, State* state, int shortest, uint64_t* random) except -1 nogil:
    """Mostly to where the network gives a random chance, as a game that is surely won or lost teaches little."""
    cdef int longest = search.view.game.stock_size, size
    cdef uint64_t added = state.queue & ~lowest_bits(longest)
    cdef float wanted = 0.1 + random_below(random, 880) / 1000.0
    cdef Value value
    if not random_below(random, ANY_STOCK_ODDS):
        shortest = longest = shortest + random_below(random, longest - shortest + 1)
    while shortest < longest and not is_over(state):
        size = (shortest + longest) // 2
        state.queue = added | lowest_bits(size)
        estimate(search, state, &value)
        if value.chance < wanted:
            shortest = size + 1
        else:
            longest = size
    state.queue = added | lowest_bits(longest)
    return 0


cdef int deal(Lookahead* search, State* state, int shortest_stock, uint64_t* random) except -1 nogil:
    cdef View* view = search.view
    state[0] = view.start
    turn_up(view, state, view.hidden & state.left & ~hidden_slots(&view.game, state), random)
    state.top = UNKNOWN
    cut_stock(search, state, shortest_stock, random)
    turn_up(view, state, 0, random)
    return 0
