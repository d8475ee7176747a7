# A position as the kernels take it. records.py writes the same 53 bytes.

from libc.stdint cimport uint8_t

cdef enum:
    COLUMNS = 7
    DEPTH = 5
    MAX_STOCK = 17

    # Ranks run from 1 to 13, between two stand-ins.
    NO_CARD = 0
    ACE = 1
    KING = 13
    OPEN_WASTE = 14  # an empty waste that takes any card
    RANKS = 15

    # A line is one byte a move: the column played from, or DRAW.
    DRAW = 7
    LONGEST_LINE = COLUMNS * DEPTH + MAX_STOCK

cdef packed struct Record:
    uint8_t columns[COLUMNS][DEPTH]  # bottom card first, then NO_CARD
    uint8_t top                      # of the waste
    uint8_t stock[MAX_STOCK]         # next card first, then NO_CARD


cdef Py_ssize_t count_records(bytes records) except -1:
    """Ranks index tables, so nothing unchecked may reach a kernel."""
    cdef const uint8_t* ranks = records
    cdef Py_ssize_t size = len(records), i
    cdef uint8_t highest = 0
    for i in range(size):
        highest = max(highest, ranks[i])
    if size % sizeof(Record) or highest >= RANKS:
        raise ValueError("malformed position records")
    return size // sizeof(Record)


cdef inline const Record* one_record(bytes record) except NULL:
    if count_records(record) != 1:
        raise ValueError("expected one position record")
    return <const Record*><const char*>record


cdef inline int count_cards(const uint8_t* pile, int room) noexcept nogil:
    cdef int count = 0
    while count < room and pile[count] != NO_CARD:
        count += 1
    return count
