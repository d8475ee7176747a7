# What the unknown cards could be, for a search that hopes for the best.
#
# Such a search gives an unknown card a rank at the moment that a match needs one. A line meets each card once, so it
# follows every line of every deal that fits the known cards. It counts off only the ranks that it is told to, and
# never lets an unknown card forbid a draw. Both can only add lines, so to find none is a proof.
#
# Needs core/record.pxi and core/state.pxi.

from libc.stdint cimport uint16_t

cdef enum:
    MOST_COUNTED = 16  # cards, one for each bit of a state's `guessed`

cdef struct Guesses:
    unsigned int ranks  # a bit for each that an unknown card could have. A search that does not guess has none.
    int cards[RANKS]    # the most of each
    uint16_t counted[RANKS]  # a bit for each card of a rank that is counted off


cdef int read_guesses(Guesses* guesses, bytes cards, bytes scarce) except -1:
    """`cards` has the most of each rank, from the ace to the joker. As many `scarce` ranks are counted as fit."""
    cdef int rank, bits = 0
    memset(guesses, 0, sizeof(Guesses))
    for rank in range(ACE, RANKS):
        guesses.cards[rank] = cards[rank - ACE]
        guesses.ranks |= (guesses.cards[rank] > 0) << rank
    for rank in scarce:
        if ACE <= rank < RANKS and bits + guesses.cards[rank] <= MOST_COUNTED:
            guesses.counted[rank] = lowest_bits(guesses.cards[rank]) << bits
            bits += guesses.cards[rank]
    return 0


cdef inline bint take_guess(const Guesses* guesses, State* state, int rank) noexcept nogil:
    """Says whether one more unknown card could have that rank, which must be among the guesses."""
    cdef uint16_t spare = guesses.counted[rank] & ~state.guessed
    state.guessed |= spare & -spare
    return spare or not guesses.counted[rank]
