"""The imperfect player behind difficulty ratings, and the slips that a line leaves open.

The player never looks at the stock. It values each playable card at 4 for every card in the longest run of
up to three that it starts, plus its column's height, plus a random whim below 16, and plays the best. If
that card leads nowhere and the rules allow, it draws instead one time in eight. Any change to this is a new
rating version.
"""

from libc.stdint cimport uint16_t, uint64_t
from libc.string cimport memset

include "record.pxi"

cdef enum:
    FORESIGHT = 3
    RUN_CARD_VALUE = 4
    WHIM_BITS = 4
    PASS_BITS = 3

cdef extern from *:
    int lowest_bit "__builtin_ctz"(unsigned int bits) nogil

cdef struct Table:
    Rules rules
    uint16_t fitting[RANKS]  # by the waste's top: the ranks that go on it
    uint8_t ranks[COLUMNS][HEIGHTS]
    int heights[COLUMNS]
    uint64_t random


cdef int set_rules(Table* table, given) except -1:
    cdef int top, rank
    memset(table, 0, sizeof(Table))
    read_rules(&table.rules, given)
    for top in range(RANKS):
        for rank in range(RANKS):
            table.fitting[top] |= fits(&table.rules, rank, top) << rank
    return 0


cdef int deal_out(Table* table, const Record* record) noexcept nogil:
    cdef int column, i, cards = 0
    for column in range(COLUMNS):
        table.heights[column] = count_cards(record.columns[column], DEPTH)
        cards += table.heights[column]
        for i in range(DEPTH):
            table.ranks[column][i + 1] = record.columns[column][i]
    return cards


cdef inline unsigned int playable_columns(const Table* table, int top) noexcept nogil:
    cdef unsigned int columns = 0
    cdef int column
    for column in range(COLUMNS):
        columns |= (table.fitting[top] >> table.ranks[column][table.heights[column]] & 1) << column
    return columns


cdef inline int lift(Table* table, int column) noexcept nogil:
    table.heights[column] -= 1
    return table.ranks[column][table.heights[column] + 1]


cdef int longest_run(Table* table, int column, int foresight) noexcept nogil:
    if foresight == 1:
        return 1
    cdef int top = lift(table, column), longest = 0
    cdef unsigned int columns = playable_columns(table, top)
    while columns:
        longest = max(longest, longest_run(table, lowest_bit(columns), foresight - 1))
        columns &= columns - 1
    table.heights[column] += 1
    return 1 + longest


cdef inline uint64_t next_random(Table* table) noexcept nogil:
    """Knuth's MMIX generator. Only its high bits are good."""
    table.random = table.random * 6364136223846793005ULL + 1442695040888963407ULL
    return table.random


cdef int choose(Table* table, unsigned int columns, bint may_pass) noexcept nogil:
    cdef int best = DRAW, best_run = 0, column, run
    cdef uint64_t value, best_value = 0
    while columns:
        column = lowest_bit(columns)
        columns &= columns - 1
        run = longest_run(table, column, FORESIGHT)
        # The whim's 32 bits of fraction break ties.
        value = <uint64_t>(RUN_CARD_VALUE * run + table.heights[column]) << 32
        value += next_random(table) >> (32 - WHIM_BITS)
        if value > best_value:
            best, best_run, best_value = column, run, value
    if may_pass and best_run == 1 and next_random(table) >> (64 - PASS_BITS) == 0:
        return DRAW
    return best


cdef int play_game(Table* table, const Record* record) noexcept nogil:
    """Returns the cards left."""
    cdef int cards = deal_out(table, record), stock = count_cards(record.stock, MAX_STOCK)
    cdef int top = record.top, drawn = 0, move
    while cards:
        move = choose(table, playable_columns(table, top), drawn < stock and cards > 1 and not table.rules.when_stuck)
        if move != DRAW:
            top = lift(table, move)
            cards -= 1
        elif drawn < stock:
            top = record.stock[drawn]
            drawn += 1
        else:
            break
    return cards


def count_wins(bytes record, rules, int games):
    """The position itself is the seed."""
    cdef const Record* position = one_record(record)
    cdef Table table
    cdef int wins = 0, _
    set_rules(&table, rules)
    for rank in record:
        table.random += <uint64_t>rank
        next_random(&table)
    with nogil:
        for _ in range(games):
            wins += play_game(&table, position) == 0
    return wins


cdef void make_move(Record* position, Table* table, int move) noexcept:
    cdef int i
    if move == DRAW:
        position.top = position.stock[0]
        for i in range(MAX_STOCK):
            position.stock[i] = position.stock[i + 1] if i + 1 < MAX_STOCK else NO_CARD
    else:
        position.top = lift(table, move)
        position.columns[move][table.heights[move]] = NO_CARD


def slips(bytes record, bytes line, rules):
    """The record after each legal move that leaves a legal `line`, and the index of the move it replaces."""
    cdef Record position = one_record(record)[0], slipped
    cdef Table table, copy
    cdef unsigned int legal
    cdef int move, other
    set_rules(&table, rules)
    deal_out(&table, &position)
    records, indices = [], []
    for index, move in enumerate(line):
        legal = playable_columns(&table, position.top)
        if position.stock[0] != NO_CARD and not table.rules.when_stuck:
            legal |= 1 << DRAW
        for other in range(DRAW + 1):
            if other != move and legal >> other & 1:
                slipped, copy = position, table
                make_move(&slipped, &copy, other)
                records.append((<char*>&slipped)[:sizeof(Record)])
                indices.append(index)
        make_move(&position, &table, move)
    return b"".join(records), indices
