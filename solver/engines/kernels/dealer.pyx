"""Shuffles numbered deals as PySolFC, Microsoft FreeCell and KPat do.

A deck is 52 bytes in dealing order. Each is 4 * (rank - 1) + suit, with suits in the order C D H S.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

include "record.pxi"

cdef enum:
    TABLE = COLUMNS * DEPTH
    FIRST_TWISTER_DEAL = 32000  # as in PySolFC itself; pysol-cards switches one deal later
    TWISTER_WORDS = 624
    TWISTER_OFFSET = 397

# PySolFC's unshuffled deck runs clubs, spades, hearts, diamonds.
cdef uint8_t[4] PYSOL_SUITS = [0, 3, 2, 1]

cdef uint32_t[TWISTER_WORDS] UNSEEDED_TWISTER


cdef void prepare_twister() noexcept:
    cdef uint32_t word = 19650218, i
    for i in range(TWISTER_WORDS):
        UNSEEDED_TWISTER[i] = word
        word = 1812433253U * (word ^ (word >> 30)) + i + 1


prepare_twister()


cdef void seed_twister(uint32_t* state, uint64_t low, uint64_t high) noexcept nogil:
    """Python's random.seed(number): MT19937 keyed by the number's 32-bit words."""
    cdef uint32_t[3] key = [<uint32_t>low, low >> 32, high]
    cdef int words = 3 if high else 2 if key[1] else 1
    cdef int i = 1, k = 0, _
    memcpy(state, UNSEEDED_TWISTER, sizeof(UNSEEDED_TWISTER))
    cdef uint32_t word = state[0]
    for _ in range(TWISTER_WORDS):
        word = (state[i] ^ ((word ^ (word >> 30)) * 1664525U)) + key[k] + k
        state[i] = word
        i = i + 1 if i + 1 < TWISTER_WORDS else 1
        k = k + 1 if k + 1 < words else 0
    for _ in range(TWISTER_WORDS - 1):
        word = (state[i] ^ ((word ^ (word >> 30)) * 1566083941U)) - i
        state[i] = word
        i = i + 1 if i + 1 < TWISTER_WORDS else 1
    state[0] = 0x80000000U


cdef inline uint32_t twister_output(const uint32_t* state, int i) noexcept nogil:
    """Output i. A shuffle takes 102, and the first 227 depend on the seeded words alone."""
    cdef uint32_t y = (state[i] & 0x80000000U) | (state[i + 1] & 0x7FFFFFFFU)
    y = state[i + TWISTER_OFFSET] ^ (y >> 1) ^ (y & 1) * 0x9908B0DFU
    y ^= y >> 11
    y ^= (y << 7) & 0x9D2C5680U
    y ^= (y << 15) & 0xEFC60000U
    return y ^ (y >> 18)


cdef inline void swap_from_end(uint8_t* deck, int i, int j) noexcept nogil:
    # The programs shuffle and then deal from the end, so indices count from there.
    deck[DECK - 1 - i], deck[DECK - 1 - j] = deck[DECK - 1 - j], deck[DECK - 1 - i]


cdef void shuffle_by_twister(uint8_t* deck, uint64_t low, uint64_t high) noexcept nogil:
    cdef uint32_t[TWISTER_WORDS] state
    cdef double random
    cdef int i, used = 0
    seed_twister(state, low, high)
    for i in range(DECK):
        deck[DECK - 1 - i] = 4 * (i % 13) + PYSOL_SUITS[i // 13]
    for i in range(DECK - 1, 0, -1):
        random = (twister_output(state, used) >> 5) * 2.0**26 + (twister_output(state, used + 1) >> 6)
        used += 2
        swap_from_end(deck, i, <int>(random / 2.0**53 * (i + 1)))


cdef void shuffle_as_microsoft(uint8_t* deck, uint64_t number) noexcept nogil:
    cdef uint32_t state = <uint32_t>number, random
    cdef int i
    for i in range(DECK):
        deck[DECK - 1 - i] = i
    for i in range(DECK - 1, 0, -1):
        state = state * 214013U + 2531011U
        if number >> 32:
            random = (state >> 16) + 1
        elif number >> 31:
            random = (state >> 16) | 0x8000
        else:
            random = (state >> 16) & 0x7FFF
        swap_from_end(deck, i, random % (i + 1))


def shuffle(first, Py_ssize_t count, bint microsoft):
    """The decks of `count` consecutive deals. Numbers may exceed 64 bits."""
    decks = bytearray(count * DECK)
    cdef uint8_t* deck = decks
    cdef uint64_t low = first % 2**64, high = first >> 64
    cdef Py_ssize_t i
    for i in range(count):
        if microsoft or (high == 0 and low < FIRST_TWISTER_DEAL):
            shuffle_as_microsoft(deck + i * DECK, low)
        else:
            shuffle_by_twister(deck + i * DECK, low, high)
        low += 1
        high += low == 0
    return bytes(decks)


def to_records(bytes decks, bint turned, uint8_t empty_waste):
    """A record for each deck. Unless a card is `turned`, the waste's top is `empty_waste`."""
    cdef Py_ssize_t count = len(decks) // DECK, n
    records = bytearray(count * sizeof(Record))
    cdef Record* record = <Record*><char*>records
    cdef const uint8_t* deck = decks
    cdef int i
    for n in range(count):
        for i in range(TABLE):
            record[n].columns[i % COLUMNS][i // COLUMNS] = deck[i] // 4 + ACE
        record[n].top = deck[TABLE] // 4 + ACE if turned else empty_waste
        for i in range(MAX_STOCK - turned):
            record[n].stock[i] = deck[TABLE + turned + i] // 4 + ACE
        deck += DECK
    return bytes(records)
