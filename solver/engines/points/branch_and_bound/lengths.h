/* Sixteen run lengths, a byte each, and the one operation on them that C has no operator for. */
#include <stdint.h>
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef uint8_t Lengths __attribute__((vector_size(16)));

enum { NO_LANE = 0x80 };

/* Lane by lane, the longer of `best` and the lane of `lengths` that `lanes` names. */
static inline Lengths longer_of(Lengths best, Lengths lengths, Lengths lanes) {
#if defined(__AVX2__)
    return (Lengths)_mm_max_epu8((__m128i)best, _mm_shuffle_epi8((__m128i)lengths, (__m128i)lanes));
#elif defined(__aarch64__)
    return (Lengths)vmaxq_u8((uint8x16_t)best, vqtbl1q_u8((uint8x16_t)lengths, (uint8x16_t)lanes));
#else
    /* Every lane but the last that names any lane names the same one as the joker's, which is next to last. */
    Lengths named = (Lengths)(lanes != NO_LANE);
    Lengths last = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255};
    Lengths taken = named & ((lengths[lanes[14] & 15] & ~last) | (lengths[lanes[15] & 15] & last));
    Lengths is_longer = (Lengths)(taken > best);
    return (taken & is_longer) | (best & ~is_longer);
#endif
}
