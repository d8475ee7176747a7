# The passes of the search. Narrow beams find good lines first, so that the pass that leaves nothing out can prune.
#
# Needs search.pxi.

from libc.stdlib cimport qsort, getenv, atoi

cdef struct Candidate:
    int64_t promise
    uint32_t start

cdef int W1 = atoi(getenv("W1") or b"12"), W2 = atoi(getenv("W2") or b"0"), LAMBDA = atoi(getenv("LAMBDA") or b"30")

cdef inline int64_t promise_of(const Search* s, const Start* start) noexcept nogil:
    """A guess, which only orders a beam: the bound, less a share of it for each turn that is gone."""
    cdef int64_t bound = bound_of(s, start), to_come = bound - start.tableau.points
    return (100 * bound * s.deal.stock_size - LAMBDA * to_come * start.turn) * TURNS - start.turn


cdef void move_best_to_front(Candidate* candidates, size_t count, size_t width) noexcept nogil:
    """Quickselect."""
    cdef size_t low = 0, high = count, better, number
    cdef Candidate moved
    while low < width < high:
        number, better = (low + high) // 2, low
        candidates[number], candidates[high - 1] = candidates[high - 1], candidates[number]
        for number in range(low, high):
            moved = candidates[number]
            candidates[number], candidates[better] = candidates[better], moved
            better += moved.promise > candidates[high - 1].promise
        low, high = (better + 1, high) if better < width else (low, better)


cdef int play_layer(Search* s, int cards, size_t width) except -1 nogil:
    """Says whether every start with so many cards that was worth playing from was played from."""
    cdef uint32_t number = s.starts.by_cards[cards]
    cdef Candidate* candidates = NULL
    cdef const Start* start
    cdef size_t count = 0, chosen
    while number != NO_START:
        start = start_at(&s.starts, number)
        if is_worth_playing(s, start):
            candidates = <Candidate*>reserve(
                &s.meter, &s.promise, (count + 1) * sizeof(Candidate), count * sizeof(Candidate)
            )
            # The start's number parts equals, which quickselect needs.
            candidates[count] = Candidate(promise_of(s, start) * 4096 + number % 4096, number)
            count += 1
        number = start.sibling
    move_best_to_front(candidates, count, width)
    for chosen in range(min(count, width)):
        if s.states_left >= 0:
            play_from(s, candidates[chosen].start)
    return count <= width


cdef int search_once(Search* s, int run, size_t width) except -1 nogil:
    """Says whether nothing was left out."""
    cdef Tableau first = Tableau(s.deal.left, exposed_in(&s.shape, s.deal.left), cell_of(&s.longest, s.deal.left), 0, 0)
    cdef int slot, cards
    cdef bint is_whole = True
    first.points = -s.tariff.run[run] - s.tariff.peaks[peaks_cleared(s, first.left)]
    for slot in range(s.shape.slots):
        first.spare += max(s.card_points[slot], 0)
    forget_starts(&s.meter, &s.starts)
    s.repeats.bits, s.start, s.steps = 0, NO_START, 0
    enter_turn(s, 0)
    arrive(s, &first, s.deal.top, run, 0)
    for cards in range(count_slots(first.left), 0, -1):
        is_whole &= play_layer(s, cards, width)
    return is_whole


cdef void prepare(Search* s) noexcept nogil:
    cdef int slot, rank, turn, stock = s.deal.stock_size
    for slot in range(s.shape.slots):
        s.card_points[slot] = s.tariff.slot[slot] + s.tariff.rank[s.deal.ranks[slot]] if s.deal.ranks[slot] else 0
    for rank in range(RANKS):
        s.takers[rank] = 0
        for turn in range(stock):
            s.takers[rank] |= <uint64_t>(s.shape.takes[s.deal.stock[turn]] >> rank & 1) << turn
    s.hopes[stock + 1] = NO_MERIT
    for turn in range(stock, -1, -1):
        s.hopes[turn] = max(s.hopes[turn + 1], ending_merit(s, max(s.least_cards, 1), turn))
        if not s.least_cards and turn >= s.earliest_win:
            s.hopes[turn] = max(s.hopes[turn], ending_merit(s, 0, turn))


cdef int find_best(Search* s, const uint8_t* record, int run, int score) except -1 nogil:
    read_deal(&s.deal, &s.shape, record)
    s.least_cards, s.earliest_win = max(score, 0), s.deal.stock_size + score
    s.is_bounded = s.longest.chains and favours_long_runs(&s.tariff, count_slots(s.deal.left))
    if s.is_bounded:
        find_longest_runs(&s.meter, &s.longest, &s.shape, &s.deal)
    prepare(s)
    if W1 < 0:
        return 0
    if search_once(s, run, W1):
        return 0
    if W2 and search_once(s, run, W2):
        return 0
    search_once(s, run, <size_t>-1)
    return 0
