"""The second opinion for any layout. It shares no logic with general.pyx, and prunes nothing.

For each number of cards played, it lists every pair of a tableau and the rank played last that can arise, with the
set of draw counts (bit k: k cards drawn) at which it can.
"""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

include "common/record.pxi"
include "common/second_rule.pxi"

cdef extern from *:
    ctypedef unsigned long long Counts "unsigned __int128"

cdef enum:
    SLOTS = 64

cdef packed struct Entry:
    Counts counts  # empty in an unused place
    uint64_t left
    uint8_t top

cdef struct Roll:
    Entry* entries
    size_t places
    size_t used

cdef struct Exposed:  # in the tableau that was looked at last
    uint64_t left
    int count
    int slots[SLOTS]

cdef struct Game:
    int slots
    int stock
    bint when_stuck
    uint64_t above[SLOTS]
    uint8_t ranks[SLOTS]
    bint goes_on[RANKS][RANKS]
    Counts drawn_takers[RANKS]  # the draw counts whose card takes that rank


cdef int open_roll(Roll* roll, size_t places) except -1 nogil:
    roll.entries, roll.places, roll.used = <Entry*>calloc(places, sizeof(Entry)), places, 0
    if roll.entries == NULL:
        with gil:
            raise MemoryError()
    return 0


cdef int enrol(Roll* roll, uint64_t left, int top, Counts counts) except -1 nogil:
    cdef Roll smaller = roll[0]
    cdef size_t place
    if 2 * roll.used >= roll.places:
        open_roll(roll, 2 * smaller.places)
        for place in range(smaller.places):
            if smaller.entries[place].counts:
                enrol(roll, smaller.entries[place].left, smaller.entries[place].top, smaller.entries[place].counts)
        free(smaller.entries)
    # The top is left out, so that the entries of a tableau lie together and look up the same places in a row.
    cdef uint64_t hashed = (left ^ left >> 29) * 0xBF58476D1CE4E5B9ULL + roll.places
    place = ((hashed ^ hashed >> 32) * 0x94D049BB133111EBULL >> 24) & (roll.places - 1)
    while roll.entries[place].counts and (roll.entries[place].left != left or roll.entries[place].top != top):
        place = (place + 1) & (roll.places - 1)
    roll.used += not roll.entries[place].counts
    roll.entries[place].left, roll.entries[place].top = left, top
    roll.entries[place].counts |= counts
    return 0


cdef int enrol_plays(Roll* roll, const Game* game, const Entry* entry, Exposed* found) except -1 nogil:
    cdef int slot, i, _
    cdef Counts useful = 0, drawn, counts
    cdef bint can_play = False
    if found.left != entry.left:
        found.left, found.count = entry.left, 0
        for slot in range(game.slots):
            found.slots[found.count] = slot
            found.count += (entry.left >> slot & 1) & (game.above[slot] & entry.left == 0)
    if game.when_stuck:
        for i in range(found.count):
            useful |= game.drawn_takers[game.ranks[found.slots[i]]]
            can_play |= game.goes_on[game.ranks[found.slots[i]]][entry.top]
    drawn = counts = 0 if can_play else entry.counts << 1
    for _ in range(game.stock if game.when_stuck else 0):
        counts = (counts & ~useful) << 1
        drawn |= counts
    if not game.when_stuck:
        drawn |= -drawn  # and every later count
    for i in range(found.count):
        slot = found.slots[i]
        counts = drawn & game.drawn_takers[game.ranks[slot]]
        if game.goes_on[game.ranks[slot]][entry.top]:
            counts |= entry.counts
        if counts:
            enrol(roll, entry.left ^ 1ULL << slot, game.ranks[slot], counts)
    return 0


cdef int take_census(const Game* game, int top, int64_t most_work, Roll* before, Roll* after) except -128 nogil:
    """The score, or 127 if the work runs out."""
    cdef uint64_t left = 0
    cdef int cards = 0, slot, draws = 0
    cdef size_t place
    cdef Counts counts = 0
    cdef Exposed exposed
    exposed.left = exposed.count = 0
    for slot in range(game.slots):
        left |= <uint64_t>(game.ranks[slot] != NO_CARD) << slot
        cards += game.ranks[slot] != NO_CARD
    open_roll(before, 16)
    enrol(before, left, top, 1)
    while cards:
        open_roll(after, before.places if 6 * before.used > before.places else max(before.places // 2, <size_t>16))
        for place in range(before.places):
            if before.entries[place].counts:
                enrol_plays(after, game, &before.entries[place], &exposed)
                if <int64_t>after.used > most_work:
                    return 127
        if not after.used:
            return cards
        most_work -= after.used
        free(before.entries)
        before[0], after.entries = after[0], NULL
        cards -= 1
    for place in range(before.places):
        counts |= before.entries[place].counts
    while not counts >> draws & 1:
        draws += 1
    return draws - game.stock


def score(bytes record, frame, given_rules, int64_t most_work):
    """The cards left, or on a win the stock left, negated. None if that takes more than so many states."""
    cdef Game game
    cdef Rules rules
    cdef int slot, card, top, drawn, found
    cdef Roll before = Roll(NULL, 0, 0), after = Roll(NULL, 0, 0)
    read_rules(&rules, given_rules)
    game.slots, game.when_stuck = len(frame.above), rules.when_stuck
    if game.slots > SLOTS or not 0 <= frame.stock_room <= LONGEST_STOCK:
        raise ValueError("malformed frame")
    cdef const uint8_t* ranks = one_record_of(record, game.slots + 1 + frame.stock_room)
    game.stock = count_cards(ranks + game.slots + 1, frame.stock_room)
    for slot in range(game.slots):
        game.above[slot], game.ranks[slot] = frame.above[slot], ranks[slot]
    for card in range(RANKS):
        game.drawn_takers[card] = 0
        for top in range(RANKS):
            game.goes_on[card][top] = goes_on(card, top, &rules)
        for drawn in range(1, game.stock + 1):
            game.drawn_takers[card] |= <Counts>game.goes_on[card][ranks[game.slots + drawn]] << drawn
    try:
        with nogil:
            found = take_census(&game, ranks[game.slots], most_work, &before, &after)
    finally:
        free(before.entries)
        free(after.entries)
    return None if found == 127 else found
