# Whether a game with no stock, in which kings and aces wrap, can be won: Black Hole and All in a Row. And, if it
# cannot, whether all but one card can be played, which is a win of the table without one of its bottom cards.
#
# Beams of growing width look for a walk. They start from the first card and from the last, as many deals are far
# easier from one end. Where there are several tables, they take turns, so that the easiest win is found first.
#
# Needs common/record.pxi, common/shape.pxi, workspace.pxi and walks.pxi.

cdef struct Attempt:  # to clear one table
    Slots left
    float breadths[2]  # forwards and backwards, as the last beam from that end estimated them


cdef void follow_trail(Workspace* w, int length, bint backwards) noexcept nogil:
    cdef const uint64_t* trail = <const uint64_t*>w.trail.start
    cdef size_t number = w.steps
    cdef int i
    w.length = length
    for i in range(length):
        w.line[i if backwards else length - 1 - i] = (trail[number - 1] & 0xFF) // w.shape.depth
        number = trail[number - 1] >> 8


cdef int try_from(Workspace* w, Attempt* attempt, bint backwards, size_t width) except -1 nogil:
    cdef Course course
    if width > PAR[8] and attempt.breadths[backwards] < PAR[12] * width:
        width *= PAR[13]
    plan_course(&course, w, attempt.left, backwards)
    cdef int outcome = run_beam(w, &course, width, &attempt.breadths[backwards])
    if outcome == WON:
        follow_trail(w, count_slots(attempt.left), backwards)
    return outcome


cdef int try_width(Workspace* w, Attempt* attempt, size_t width) except -1 nogil:
    cdef bint easier = attempt.breadths[1] < attempt.breadths[0]
    cdef bint is_close = attempt.breadths[not easier] <= PAR[15] * attempt.breadths[easier]
    cdef int outcome = try_from(w, attempt, easier, width)
    if outcome == UNDECIDED and (width <= PAR[9] and PAR[7] or (is_close and width <= PAR[14])):
        return try_from(w, attempt, not easier, width)
    return outcome


cdef int clear_any(Workspace* w, Attempt* attempts, int count, size_t width) except -1 nogil:
    cdef int undecided, outcome, i
    PAR[7] = count == 1 or PAR[4]
    while count:
        undecided = 0
        for i in range(count):
            outcome = try_width(w, &attempts[i], width)
            if outcome == WON or outcome == UNFIT or (outcome == UNDECIDED and w.states_left < 0):
                return outcome
            attempts[undecided] = attempts[i]
            undecided += outcome == UNDECIDED
        count, width = undecided, width * PAR[10]
    return LOST


cdef int list_tables(const Workspace* w, Attempt* attempts, int count, Slots left, Slots played, int staying) noexcept nogil:
    cdef Slots bottom = uncovered(&w.upside_down, left & ~played, left), card
    if not staying:
        if count < 1024:
            attempts[count].left = left
            attempts[count].breadths = w.breadths
        return count + 1
    while bottom and count <= 1024:
        card = bottom & -bottom
        count = list_tables(w, attempts, count, left ^ card, played, staying - 1)
        bottom, played = bottom ^ card, played | card
    return count


cdef int find_circuit(Workspace* w, int staying) except -1 nogil:
    cdef const Deal* deal = &w.deal
    if deal.stock_size or deal.of_rank[JOKER] or not w.shape.rules.wraps or count_slots(deal.left) < 2 + staying:
        return UNFIT
    cdef Attempt attempts[1024]
    if not staying:
        w.breadths[0] = w.breadths[1] = 0
    cdef int count = list_tables(w, attempts, 0, deal.left, 0, staying), i
    if count > 1024:
        return UNFIT
    cdef int outcome = clear_any(w, attempts, count, PAR[2] if staying else PAR[8])
    if not staying:
        for i in range(2):
            w.breadths[i] = attempts[0].breadths[i] or 1e30
    return outcome
