# Quick random numbers for playouts and trials, by Knuth's MMIX generator.
#
# Needs nothing.

from libc.stdint cimport uint64_t


cdef inline int random_below(uint64_t* random, int limit) noexcept nogil:
    random[0] = random[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return (random[0] >> 32) * limit >> 32
