# For every tableau of a small layout, how long a run can be. Under a rising scoring, this bounds the points to come.
#
# The slots are split into chains, each of which is played in order. A tableau then has a height in each chain, and its
# cell in the table is those heights read as one number. So playing a slot takes that slot's stride from the cell.
#
#     a cell:   lanes 0 to 14, by the waste's top: one more than the longest run that goes on from it
#               lane 15: the longest run that starts on any card, here or in any later tableau
#
# Needs common/shape.pxi, common/meter.pxi and common/buffer.pxi.

from libc.stdint cimport uint32_t

cdef extern from "lengths.h":
    ctypedef unsigned int Lengths  # a vector, which C gives an integer's operators
    enum: NO_LANE
    Lengths longer_of(Lengths best, Lengths lengths, Lengths lanes) nogil

cdef enum:
    LATER = RANKS  # the last lane
    EMPTY_CHAIN = SLOTS  # in place of a chain's exposed slot
    LISTING_WORK = 30  # for each cell
    CHAIN_WORK = 1     # for each chain of each tableau

cdef struct LongestRuns:
    int chains  # none, if the layout has too many tableaux
    uint8_t chain_slots[SLOTS][SLOTS]  # each from the slot that is played last
    uint8_t chain_sizes[SLOTS]
    uint32_t strides[SLOTS + 1]
    size_t cells
    size_t tableaux  # none until they are listed
    Buffer tableau_cells  # in rising order
    Buffer exposed_slots  # for each tableau, one for each chain
    Buffer table
    uint8_t ranks[SLOTS]  # that the table was filled for


cdef int read_chains(LongestRuns* runs, chains) except -1:
    memset(runs.strides, 0, sizeof(runs.strides))
    memset(runs.ranks, 0, sizeof(runs.ranks))
    runs.chains, runs.cells, runs.tableaux = len(chains), 1, 0
    for number, chain in enumerate(chains):
        runs.chain_sizes[number] = len(chain)
        for height, slot in enumerate(chain):
            runs.chain_slots[number][height], runs.strides[slot] = slot, runs.cells
        runs.cells *= len(chain) + 1
    return 0


cdef uint32_t cell_of(const LongestRuns* runs, Slots left) noexcept nogil:
    cdef uint32_t cell = 0
    while left:
        cell += runs.strides[lowest_slot(left)]
        left &= left - 1
    return cell


cdef void list_tableaux(LongestRuns* runs, const Cover* cover, int chain, Slots left, Slots gone) noexcept nogil:
    """Gives each chain every height that the cover allows, from the last chain down."""
    cdef uint8_t* exposed = <uint8_t*>runs.exposed_slots.start + runs.tableaux * runs.chains
    cdef Slots needed = 0, rest = left
    cdef int height, slot
    while rest:
        needed |= cover.buried[lowest_slot(rest)]
        rest &= rest - 1
    if needed & gone:
        return
    if chain < 0:
        for chain in range(runs.chains):
            exposed[chain] = EMPTY_CHAIN
            for height in range(runs.chain_sizes[chain]):
                slot = runs.chain_slots[chain][height]
                if left & only(slot) and not cover.above[slot] & left:
                    exposed[chain] = slot
        (<uint32_t*>runs.tableau_cells.start)[runs.tableaux] = cell_of(runs, left)
        runs.tableaux += 1
        return
    for height in range(runs.chain_sizes[chain]):
        gone |= only(runs.chain_slots[chain][height])
    list_tableaux(runs, cover, chain - 1, left, gone)
    for height in range(runs.chain_sizes[chain]):
        left, gone = left | only(runs.chain_slots[chain][height]), gone ^ only(runs.chain_slots[chain][height])
        list_tableaux(runs, cover, chain - 1, left, gone)


cdef bint is_filled_for(const LongestRuns* runs, const Deal* deal) noexcept nogil:
    """A table serves every later position of its deal, which is what a peek or a review asks about."""
    cdef Slots left = deal.left
    while left and runs.ranks[lowest_slot(left)] == deal.ranks[lowest_slot(left)]:
        left &= left - 1
    return left == 0 and deal.left != 0


cdef inline void fill_cells(LongestRuns* runs, const Lengths* lanes, uint32_t last_cell, int chains) noexcept nogil:
    """`lanes` says, for each slot, where each lane of a cell comes from in the cell that playing the slot leads to."""
    cdef const uint32_t* cells = <const uint32_t*>runs.tableau_cells.start
    cdef const uint8_t* exposed = <const uint8_t*>runs.exposed_slots.start
    cdef Lengths* table = <Lengths*>runs.table.start
    cdef Lengths none, ones, starts_here, best
    cdef size_t number = 0, cell
    cdef int chain
    memset(&none, 0, sizeof(Lengths))
    memset(&ones, 1, sizeof(Lengths))
    memset(&starts_here, NO_LANE, sizeof(Lengths))
    (<uint8_t*>&ones)[LATER], (<uint8_t*>&starts_here)[LATER] = 0, JOKER
    while number < runs.tableaux and cells[number] <= last_cell:
        cell, best = cells[number], none
        for chain in range(chains - 1, -1, -1):
            best = longer_of(best, table[cell - runs.strides[exposed[chain]]], lanes[exposed[chain]])
        table[cell] = longer_of(best, best, starts_here) + ones
        exposed += chains
        number += 1


cdef int find_longest_runs(Meter* meter, LongestRuns* runs, const Shape* shape, const Deal* deal) except -1 nogil:
    cdef Lengths lanes[SLOTS + 1]
    cdef int slot, top
    if not runs.tableaux:
        spend(meter, LISTING_WORK * runs.cells)
        reserve(meter, &runs.tableau_cells, runs.cells * sizeof(uint32_t), 0)
        reserve(meter, &runs.exposed_slots, runs.cells * runs.chains, 0)
        reserve(meter, &runs.table, runs.cells * sizeof(Lengths), 0)
        list_tableaux(runs, &shape.cover, runs.chains - 1, 0, 0)
    spend(meter, CHAIN_WORK * runs.tableaux * runs.chains // 2)
    if is_filled_for(runs, deal):
        return 0
    memset(lanes, NO_LANE, sizeof(lanes))
    for slot in range(shape.slots):
        runs.ranks[slot] = deal.ranks[slot]
        (<uint8_t*>&lanes[slot])[LATER] = LATER
        for top in range(RANKS):
            if deal.fitting[top] & only(slot):
                (<uint8_t*>&lanes[slot])[top] = deal.ranks[slot]
    # With a constant count of chains, the loop over them is unrolled.
    if runs.chains == COLUMNS:
        fill_cells(runs, lanes, cell_of(runs, deal.left), COLUMNS)
    else:
        fill_cells(runs, lanes, cell_of(runs, deal.left), runs.chains)
    return 0
