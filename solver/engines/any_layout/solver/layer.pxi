# The states with the same number of cards played, each once. A beam keeps only the most promising.
#
# A state is any struct that starts with a Name. Callers pass its size as a constant, which inlining folds in.

from libc.stdint cimport uint16_t, uint32_t

cdef enum:
    MERITS = 1024  # a merit that is this much worse than the best counts as no worse than that
    DOOMED = 0xFFFF

cdef struct Name:
    uint64_t key
    uint64_t tag

cdef struct Layer:
    Buffer states
    size_t count

cdef struct Sieve:  # for the layer that is being filled
    Buffer index   # by hash: a state's number, from 1
    Buffer merits  # by state; lower is better
    int shift      # from a hash to a place in the index
    size_t room    # for states, before the index must grow


cdef inline size_t place_of(const Sieve* sieve, uint64_t key, uint64_t tag) noexcept nogil:
    cdef uint64_t mixed = key * 0x9E3779B97F4A7C15ULL + tag
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ULL >> sieve.shift


cdef int make_room(Sieve* sieve, Layer* layer, size_t size, size_t wanted) except -1 nogil:
    cdef size_t places = 64, number, place
    sieve.shift = 58
    while places < 2 * wanted:
        places *= 2
        sieve.shift -= 1
    sieve.room = places // 2
    cdef uint32_t* index = <uint32_t*>reserve(&sieve.index, places * sizeof(uint32_t), 0)
    cdef char* states = <char*>reserve(&layer.states, sieve.room * size, layer.count * size)
    cdef const Name* name
    memset(index, 0, places * sizeof(uint32_t))
    for number in range(layer.count):
        name = <const Name*>(states + number * size)
        place = place_of(sieve, name.key, name.tag)
        while index[place]:
            place = (place + 1) & (places - 1)
        index[place] = number + 1
    return 0


cdef inline int start_layer(Sieve* sieve, Layer* layer, size_t size, size_t parents) except -1 nogil:
    layer.count = 0
    return make_room(sieve, layer, size, 3 * parents + 2 * SLOTS)


cdef inline int expect_children(Sieve* sieve, Layer* layer, size_t size) except -1 nogil:
    """Makes sure that those of one parent will fit."""
    return make_room(sieve, layer, size, 2 * sieve.room) if layer.count + 2 * SLOTS > sieve.room else 0


cdef inline void* find_or_add(
    Sieve* sieve, Layer* layer, size_t size, uint64_t key, uint64_t tag, bint* is_new
) noexcept nogil:
    cdef uint32_t* index = <uint32_t*>sieve.index.start
    cdef size_t place = place_of(sieve, key, tag)
    cdef Name* name
    while index[place]:
        name = <Name*>(<char*>layer.states.start + (index[place] - 1) * size)
        if name.key == key and name.tag == tag:
            is_new[0] = False
            return name
        place = (place + 1) & (2 * sieve.room - 1)
    name = <Name*>(<char*>layer.states.start + layer.count * size)
    name.key, name.tag, is_new[0] = key, tag, True
    layer.count += 1
    index[place] = layer.count
    return name


cdef inline uint16_t* merits_for(Sieve* sieve, const Layer* layer) except NULL nogil:
    return <uint16_t*>reserve(&sieve.merits, layer.count * sizeof(uint16_t), 0)


cdef inline bint keep_best(const Sieve* sieve, Layer* layer, size_t size, size_t width) noexcept nogil:
    """Drops the DOOMED states, and all but the best `width` of the rest. Says whether all of the rest were kept."""
    cdef const uint16_t* merits = <const uint16_t*>sieve.merits.start
    cdef uint32_t counts[MERITS]
    cdef char* states = <char*>layer.states.start
    cdef size_t number, kept = 0, alive = 0, ties = width
    cdef int best = DOOMED, worst = 0, merit, last = 0
    for number in range(layer.count):
        best = min(best, merits[number])
        worst = max(worst, merits[number] if merits[number] != DOOMED else 0)
        alive += merits[number] != DOOMED
    if alive <= width:
        last = MERITS
    else:
        memset(counts, 0, min(worst - best + 1, MERITS) * sizeof(uint32_t))
        for number in range(layer.count):
            if merits[number] != DOOMED:
                counts[min(merits[number] - best, MERITS - 1)] += 1
        while counts[last] < ties:
            ties -= counts[last]
            last += 1
    cdef bint is_tie
    for number in range(layer.count):
        merit = min(merits[number] - best, MERITS - 1) if merits[number] != DOOMED else MERITS + 1
        is_tie = (merit == last) & (ties > 0)
        ties -= is_tie
        memmove(states + kept * size, states + number * size, size)
        kept += (merit < last) | is_tie
    layer.count = kept
    return alive <= width
