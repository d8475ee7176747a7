# The crowd that plays a deal, and the person who plays one game of it (styles.py).
#
# Needs core/game.pxi and core/state.pxi.

cdef enum:
    SKILLS = 16       # in a crowd
    TASTE_BITS = 5
    USUAL_TASTE = 64
    FULL_CARE = 256

cdef struct Style:
    int care, looks, whim, card, buried, turning, scarcity, outs, greed

cdef struct Crowd:
    Style styles[SKILLS]
    int tastes[1 << TASTE_BITS]


cdef int read_crowd(Crowd* crowd, const int[::1] numbers) except -1:
    if numbers.nbytes != sizeof(Crowd):
        raise ValueError("malformed crowd")
    memcpy(crowd, &numbers[0], sizeof(Crowd))
    return 0


cdef inline uint64_t mixed(uint64_t bits) noexcept nogil:
    """Steele, Lea and Flood's SplitMix64."""
    bits += 0x9E3779B97F4A7C15ULL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
    return bits ^ bits >> 31


cdef inline int to_taste(const Crowd* crowd, int worth, uint64_t* bits) noexcept nogil:
    bits[0] >>= TASTE_BITS
    return worth * crowd.tastes[bits[0] % (1 << TASTE_BITS)] // USUAL_TASTE


cdef inline Style person_from(const Crowd* crowd, uint64_t bits) noexcept nogil:
    cdef Style style = crowd.styles[bits % SKILLS]
    style.card = to_taste(crowd, style.card, &bits)
    style.buried = to_taste(crowd, style.buried, &bits)
    style.turning = to_taste(crowd, style.turning, &bits)
    style.scarcity = to_taste(crowd, style.scarcity, &bits)
    style.outs = to_taste(crowd, style.outs, &bits)
    style.greed = to_taste(crowd, style.greed, &bits)
    return style
