# Memory that grows when it must and is kept for the next use, since fresh pages cost more than a small hint.

from libc.stdlib cimport free
from libc.string cimport memcpy
from posix.stdlib cimport posix_memalign

cdef struct Buffer:
    void* start
    size_t size


cdef void* reserve(Buffer* buffer, size_t size, size_t in_use) except NULL nogil:
    """At least `size` bytes, of which the first `in_use` are as they were."""
    cdef void* larger
    if buffer.start == NULL or size > buffer.size:
        size += in_use + 1  # a buffer that grows bit by bit doubles
        if posix_memalign(&larger, 64, size):
            with gil:
                raise MemoryError()
        if in_use:
            memcpy(larger, buffer.start, in_use)
        free(buffer.start)
        buffer.start, buffer.size = larger, size
    return buffer.start
