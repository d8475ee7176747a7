# The most points that a state could still earn: all of its cards in one run, and nothing that costs any.
#
# Needs general/bounds.pxi and guesses.pxi.

from libc.stdint cimport int64_t

cdef struct Ceilings:
    int64_t runs[SLOTS + 1][SLOTS + 1]  # by the run so far, and the cards to come
    int64_t peaks[SLOTS + 2]  # by those that are cleared
    int64_t cards[SLOTS]  # for each one's slot, and its rank if that is known
    int64_t guesses[SLOTS + 1]  # for the ranks of so many unknown cards
    int64_t stock_card  # drawn or kept
    Slots matchable, guessable, dear


cdef void prepare_guessed_ranks(Ceilings* ceilings, const Tariff* tariff, Guesses guesses) noexcept nogil:
    cdef int dearest, rank, i
    ceilings.guesses[0] = 0
    for i in range(SLOTS):
        dearest = NO_CARD
        for rank in range(ACE, RANKS):
            dearest = rank if guesses.cards[rank] > 0 and tariff.ranks[rank] > tariff.ranks[dearest] else dearest
        guesses.cards[dearest] -= 1
        ceilings.guesses[i + 1] = ceilings.guesses[i] + tariff.ranks[dearest]


cdef void prepare_ceilings(Ceilings* ceilings, const Game* game, const Guesses* guesses, Slots unknown) noexcept nogil:
    cdef const Tariff* tariff = &game.tariff
    cdef int peaks = count_slots(tariff.peak_places), run, i
    cdef int64_t factor = 0, dearest
    ceilings.peaks[peaks], ceilings.stock_card, ceilings.dear = 0, max(tariff.draw, tariff.stock_card, 0), 0
    ceilings.guessable = unknown if guesses.ranks else 0
    ceilings.matchable = game.fitting[JOKER] | ceilings.guessable
    prepare_guessed_ranks(ceilings, tariff, guesses[0])
    for i in range(peaks, -1, -1):
        factor = max(factor, tariff.factors[i])
        if i:
            ceilings.peaks[i - 1] = ceilings.peaks[i] + max(tariff.peaks[i], 0)
    for i in range(game.shape.slots):
        ceilings.cards[i] = max(tariff.places[i], tariff.places[i] + tariff.ranks[game.ranks[i]])
        ceilings.dear |= only(i) if ceilings.cards[i] > 0 else 0
    for run in range(tariff.settled + 1):
        ceilings.runs[run][0] = dearest = 0
        for i in range(run):  # After a draw, a run's first cards may earn more than its later ones.
            dearest = max(dearest, tariff.run[i])
        for i in range(game.shape.slots):
            dearest = max(dearest, tariff.run[min(run + i, tariff.settled)])
            ceilings.runs[run][i + 1] = ceilings.runs[run][i] + dearest * factor


cdef inline int64_t most_points(const Ceilings* ceilings, const Game* game, const State* state) noexcept nogil:
    cdef Slots dear = state.left & ceilings.dear
    cdef int64_t points = state.points + ceilings.runs[state.run][count_slots(state.left & ceilings.matchable)]
    while dear:
        points += ceilings.cards[lowest_slot(dear)]
        dear &= dear - 1
    points += ceilings.guesses[count_slots(state.left & ceilings.guessable)]
    points += ceilings.peaks[peaks_cleared(game, state.left)] + max(game.tariff.win, 0)
    return points + ceilings.stock_card * (stock_left(state) + game.reserve_size - state.taken)
