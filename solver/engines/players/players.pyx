"""The model player behind difficulty ratings, and the positions that lie one move off a line.

The player never looks at the stock, or under a card that hides one. It values each playable card at 4 for every card
in the longest run of up to three that it starts, plus 1 for itself and each card that waits for it, plus a random whim
below 16, and plays the best. If that card leads nowhere and the rules allow, it draws instead one time in eight. Any
change to this is a new rating version.
"""

from libc.string cimport memcpy, memmove

include "common/record.pxi"
include "common/shape.pxi"

cdef enum:
    RUN_CARD_VALUE = 4
    WHIM_BITS = 4
    PASS_BITS = 3

cdef struct Player:
    Shape shape
    Deal deal
    Slots followers[SLOTS]  # the slots whose cards go on this one's
    int heights[SLOTS]
    uint64_t random


cdef inline uint64_t next_random(Player* player) noexcept nogil:
    """Knuth's MMIX generator. Only its high bits are good."""
    player.random = player.random * 6364136223846793005ULL + 1442695040888963407ULL
    return player.random


cdef inline Slots seen_after(const Player* player, int slot, Slots left, Slots exposed) noexcept nogil:
    """The exposed cards once that slot is played, without those that would only then be turned up."""
    return (exposed ^ only(slot)) | (uncovered_by(&player.shape.cover, slot, left) & ~player.shape.face_down)


cdef inline int longest_run(const Player* player, int first, Slots left, Slots exposed) noexcept nogil:
    """Up to three."""
    left ^= only(first)
    exposed = seen_after(player, first, left, exposed)
    cdef Slots seconds = exposed & player.followers[first]
    cdef int run = 1 + (seconds != 0), second
    while seconds:
        second = lowest_slot(seconds)
        seconds &= seconds - 1
        if seen_after(player, second, left ^ only(second), exposed) & player.followers[second]:
            return 3
    return run


cdef inline int choose(Player* player, Slots left, Slots exposed, Slots playable, bint may_pass) noexcept nogil:
    cdef int best = STOCK_MOVE, best_run = 0, slot, run
    cdef uint64_t value, best_value = 0
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        run = longest_run(player, slot, left, exposed)
        # The whim's 32 bits of fraction break ties.
        value = <uint64_t>(RUN_CARD_VALUE * run + player.heights[slot]) << 32
        value += next_random(player) >> (32 - WHIM_BITS)
        if value > best_value:
            best, best_run, best_value = slot, run, value
    if may_pass and best_run == 1 and next_random(player) >> (64 - PASS_BITS) == 0:
        return STOCK_MOVE
    return best


cdef inline bint wins_game(Player* player, Slots exposed) noexcept nogil:
    cdef const Deal* deal = &player.deal
    cdef Slots left = deal.left, fitting = deal.fitting[deal.top]
    cdef int drawn = 0, move
    cdef bint may_pass
    while left:
        may_pass = drawn < deal.stock_size and left & (left - 1) != 0 and not player.shape.rules.when_stuck
        move = choose(player, left, exposed, exposed & fitting, may_pass)
        if move != STOCK_MOVE:
            left ^= only(move)
            exposed = (exposed ^ only(move)) | uncovered_by(&player.shape.cover, move, left)
            fitting = player.followers[move]
        elif drawn < deal.stock_size:
            fitting = deal.fitting[deal.stock[drawn]]
            drawn += 1
        else:
            return False
    return True


def count_wins(bytes record, frame, rules, int games, int fewest, int most):
    """The position itself is the seed. The count stops as soon as it is sure to be below `fewest` or above `most`."""
    cdef Player player
    cdef int wins = 0, slot
    read_shape(&player.shape, frame, rules)
    cdef const uint8_t* ranks = one_record_of(record, player.shape.record_size)
    with nogil:
        read_deal(&player.deal, &player.shape, ranks)
        player.random = 0
        for slot in range(player.shape.record_size):
            player.random += ranks[slot]
            next_random(&player)
        for slot in range(player.shape.slots):
            player.followers[slot] = player.deal.fitting[ranks[slot]]
            player.heights[slot] = 1 + count_slots(player.shape.cover.buried[slot])
        while games and wins <= most and wins + games >= fewest:
            games -= 1
            wins += wins_game(&player, exposed_in(&player.shape, player.deal.left))
    return wins


cdef void make_move(uint8_t* record, const Shape* shape, int move) noexcept:
    if move == STOCK_MOVE:
        memmove(record + shape.slots, record + shape.slots + 1, shape.stock_room)
        record[shape.record_size - 1] = NO_CARD
    else:
        record[shape.slots], record[move] = record[move], NO_CARD


def deviations(bytes record, bytes line, frame, rules):
    """The record after each legal move that leaves a legal `line`, and the index of the move it replaces."""
    cdef uint8_t position[SLOTS + 1 + LONGEST_STOCK]
    cdef uint8_t deviated[SLOTS + 1 + LONGEST_STOCK]
    cdef Shape shape
    cdef Deal deal
    cdef Slots playable
    cdef int place, slot, move
    read_shape(&shape, frame, rules)
    memcpy(position, one_record_of(record, shape.record_size), shape.record_size)
    records, indices = [], []
    for index, place in enumerate(line):
        read_deal(&deal, &shape, position)
        playable, move = exposed_in(&shape, deal.left) & deal.fitting[deal.top], STOCK_MOVE
        for slot in range(shape.slots + 1):
            if slot == shape.slots:
                if place == STOCK_MOVE or not deal.stock_size or shape.rules.when_stuck:
                    continue
            elif not playable & only(slot):
                continue
            elif slot // shape.depth == place:
                move = slot
                continue
            memcpy(deviated, position, shape.record_size)
            make_move(deviated, &shape, slot if slot < shape.slots else STOCK_MOVE)
            records.append(deviated[:shape.record_size])
            indices.append(index)
        make_move(position, &shape, move)
    return b"".join(records), indices
