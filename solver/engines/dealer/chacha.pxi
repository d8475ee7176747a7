# The ChaCha20 stream of RFC 8439, a byte at a time.
#
# Needs nothing.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

cdef struct Stream:
    uint32_t state[16]  # four constants, the key, the number of the next block and the nonce
    uint32_t block[16]
    int used            # bytes of the block


cdef void start_stream(Stream* stream, const uint8_t* key, uint64_t nonce_low, uint32_t nonce_high) noexcept nogil:
    cdef const uint8_t* constants = b"expand 32-byte k"
    cdef int i
    for i in range(12):
        stream.state[i] = little_endian(constants + 4 * i if i < 4 else key + 4 * (i - 4))
    stream.state[12], stream.state[13], stream.state[14] = 0, <uint32_t>nonce_low, nonce_low >> 32
    stream.state[15], stream.used = nonce_high, sizeof(stream.block)


cdef inline uint32_t little_endian(const uint8_t* word) noexcept nogil:
    return word[0] | word[1] << 8 | word[2] << 16 | <uint32_t>word[3] << 24


cdef inline void mix(uint32_t* words, int a, int b, int c, int bits) noexcept nogil:
    words[a] += words[b]
    words[c] ^= words[a]
    words[c] = words[c] << bits | words[c] >> (32 - bits)


cdef inline void quarter_round(uint32_t* words, int a, int b, int c, int d) noexcept nogil:
    mix(words, a, b, d, 16)
    mix(words, c, d, b, 12)
    mix(words, a, b, d, 8)
    mix(words, c, d, b, 7)


cdef void next_block(Stream* stream) noexcept nogil:
    cdef int i, _
    memcpy(stream.block, stream.state, sizeof(stream.block))
    for _ in range(10):
        for i in range(4):
            quarter_round(stream.block, i, 4 + i, 8 + i, 12 + i)
        for i in range(4):
            quarter_round(stream.block, i, 4 + (i + 1) % 4, 8 + (i + 2) % 4, 12 + (i + 3) % 4)
    for i in range(16):
        stream.block[i] += stream.state[i]
    stream.state[12] += 1
    stream.used = 0


cdef inline uint8_t next_byte(Stream* stream) noexcept nogil:
    if stream.used == sizeof(stream.block):
        next_block(stream)
    stream.used += 1
    return stream.block[(stream.used - 1) // 4] >> 8 * ((stream.used - 1) % 4) & 0xFF
