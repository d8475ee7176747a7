# One position, turned into the masks that say which card may follow which.
#
# In either direction a column at a given height has a `last` card, the one that has just moved, and a
# `next` card, the one that would move next. Going down, `next` is the exposed card and `last` lay on it.
# Going up they trade places.

cdef struct OuterLinks:  # of one outer column at one height
    Block to_inner[INNER]                  # where this `last` leads on to that column's `next`
    Block from_inner[INNER]                # where that column's `last` leads on to this `next`
    uint64_t from_outer[OUTER][HEIGHTS]    # all ones if that `last` leads on to this `next`

cdef struct Layout:
    Block playable[RANKS][INNER]           # where that column's exposed card goes on that rank
    Block receives[RANKS][INNER]           # where the card played last from that column takes that rank
    Block inner_links[2][INNER][INNER]     # by direction, `last` column and `next` column
    Block returnable[INNER]                # where that column has lost a card
    OuterLinks outer_links[2][OUTER][HEIGHTS]
    OuterLinks* links_at[2][OUTER][HEIGHTS]  # their addresses: cheaper to load than to work out
    uint64_t takes[RANKS][RANKS]           # all ones if the second rank goes on the first
    uint8_t ranks[COLUMNS][HEIGHTS + 1]    # the card exposed at each height
    int heights[COLUMNS]
    int origins[COLUMNS]                   # each column's number in the record
    # A turn is a card on the waste and the run played on it: first the waste's top, then each draw.
    uint8_t turn_ranks[MAX_STOCK + 1]
    int turns
    int cards


cdef void set_rules(Layout* layout, bint wrap, bint dead_king) noexcept nogil:
    cdef int top, rank, gap
    memset(layout.takes, 0, sizeof(layout.takes))
    for rank in range(ACE, KING + 1):
        layout.takes[OPEN_WASTE][rank] = all_if(True)
        for top in range(ACE, KING if dead_king else KING + 1):
            gap = max(top - rank, rank - top)
            layout.takes[top][rank] = all_if(gap == 1 or (wrap and gap == KING - ACE))


cdef int looseness(const Layout* layout, const uint8_t* column) noexcept nogil:
    """A guess at how many of its heights a column will be seen at. It affects only speed."""
    cdef int score = 0, i, turn
    for i in range(count_cards(column, DEPTH)):
        score += 8
        if i and layout.takes[column[i]][column[i - 1]]:
            score += 8
        if not layout.takes[ACE][KING] and column[i] in (ACE, KING):
            score -= 4
        for turn in range(layout.turns):
            score += layout.takes[layout.turn_ranks[turn]][column[i]] & 1
    return score


cdef void arrange_columns(Layout* layout, const Record* record) noexcept nogil:
    """The loosest columns become the inner ones, so that sets have few and full blocks."""
    cdef int scores[COLUMNS]
    cdef int origin, other, column, i
    for origin in range(COLUMNS):
        scores[origin] = looseness(layout, record.columns[origin]) * COLUMNS - origin
    memset(layout.ranks, NO_CARD, sizeof(layout.ranks))
    layout.cards = 0
    for origin in range(COLUMNS):
        column = 0
        for other in range(COLUMNS):
            column += scores[other] > scores[origin]
        layout.origins[column] = origin
        layout.heights[column] = count_cards(record.columns[origin], DEPTH)
        layout.cards += layout.heights[column]
        for i in range(layout.heights[column]):
            layout.ranks[column][i + 1] = record.columns[origin][i]


cdef void link_inner_columns(Layout* layout) noexcept nogil:
    cdef int column, other, rank, height
    cdef const uint8_t* ranks
    cdef Block playable, receives, link
    for column in range(INNER):
        ranks = layout.ranks[column]
        for rank in range(RANKS):
            playable = receives = spread(0)
            for height in range(1, HEIGHTS):
                playable |= AT_HEIGHT[column][height] & spread(layout.takes[rank][ranks[height]])
                receives |= AT_HEIGHT[column][height - 1] & spread(layout.takes[ranks[height]][rank])
            layout.playable[rank][column] = playable
            layout.receives[rank][column] = receives
        layout.returnable[column] = spread(0)
        for height in range(layout.heights[column]):
            layout.returnable[column] |= AT_HEIGHT[column][height]
    for column in range(INNER):
        for other in range(INNER):
            link = spread(0)
            for height in range(DEPTH):
                link |= AT_HEIGHT[column][height] & layout.playable[layout.ranks[column][height + 1]][other]
            layout.inner_links[DOWN][column][other] = link
            layout.inner_links[UP][other][column] = link


cdef void link_outer_columns(Layout* layout) noexcept nogil:
    cdef int column, height, other, other_height, exposed, gone
    cdef OuterLinks* down
    cdef OuterLinks* up
    cdef const uint8_t* ranks
    for column in range(OUTER):
        for height in range(HEIGHTS):
            exposed = layout.ranks[INNER + column][height]
            gone = layout.ranks[INNER + column][height + 1]
            down = layout.links_at[DOWN][column][height] = &layout.outer_links[DOWN][column][height]
            up = layout.links_at[UP][column][height] = &layout.outer_links[UP][column][height]
            for other in range(INNER):
                down.to_inner[other] = up.from_inner[other] = layout.playable[gone][other]
                down.from_inner[other] = up.to_inner[other] = layout.receives[exposed][other]
            for other in range(OUTER):
                ranks = layout.ranks[INNER + other]
                for other_height in range(HEIGHTS):
                    down.from_outer[other][other_height] = layout.takes[ranks[other_height + 1]][exposed]
                    up.from_outer[other][other_height] = layout.takes[gone][ranks[other_height]]


cdef void lay_out(Layout* layout, const Record* record) noexcept nogil:
    cdef int turn
    layout.turns = 1 + count_cards(record.stock, MAX_STOCK)
    layout.turn_ranks[0] = record.top
    for turn in range(1, layout.turns):
        layout.turn_ranks[turn] = record.stock[turn - 1]
    arrange_columns(layout, record)
    link_inner_columns(layout)
    link_outer_columns(layout)
