/* Which last ranks a walk on the cycle of ranks can still have, for all thirteen at once (winning_line.pxi). */
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint16_t ByEnding __attribute__((vector_size(32), aligned(2)));

/* All three sets of edges are numbered upwards from the walk's present rank. An ending needs one crossing less than
 * the others of each edge in its `spared`. It is possible if it overdraws no edge, and if the edges that it leaves
 * no crossing are one unbroken stretch, so that all the rest can be reached. */
static inline unsigned possible_endings(uint16_t used_up, uint16_t one_left, const uint16_t* spared_by_ending) {
    ByEnding spared = *(const ByEnding*)spared_by_ending;
    ByEnding closed = used_up | (one_left & spared);
    ByEnding faults = (used_up & spared) | ((closed + (closed & -closed)) & closed);
    union { ByEnding all;
#ifdef __SSE2__
        __m128i halves[2];
#endif
    } possible = {(ByEnding)(faults == 0)};
#ifdef __SSE2__
    return _mm_movemask_epi8(_mm_packs_epi16(possible.halves[0], possible.halves[1]));
#else
    unsigned endings = 0;
    for (int ending = 0; ending < 16; ending++) endings |= (possible.all[ending] & 1u) << ending;
    return endings;
#endif
}
