# What each move earns (rewards.py), and the most that the moves still to come could.
#
# Needs common/shape.pxi.

from libc.stdint cimport int32_t, int64_t

cdef struct Tariff:
    int32_t run[SLOTS + 1]    # a run of so many cards, in all
    int32_t peaks[SLOTS + 1]  # so many peaks, in all
    int32_t slot[SLOTS]
    int32_t rank[RANKS]
    Slots peak_slots
    int64_t draw
    int64_t win
    int64_t stock_card

    int32_t most_for_peaks[SLOTS + 1]              # in all, once so many are cleared
    int32_t most_for_run[SLOTS + 1]                # of up to so many cards
    int32_t most_for_runs[SLOTS + 1][SLOTS + 1]    # by the longest of them, and then their cards together


cdef int read_tariff(Tariff* tariff, rewards) except -1:
    cdef int count, longest, length, cards = len(rewards.run) - 1, peaks = len(rewards.peaks) - 1
    cdef int32_t* most
    memset(tariff, 0, sizeof(Tariff))
    if max(cards, peaks, len(rewards.places)) > SLOTS or len(rewards.ranks) != RANKS:
        raise ValueError("malformed rewards")
    for count in range(cards + 1):
        tariff.run[count] = rewards.run[count]
        tariff.most_for_run[count] = max(rewards.run[:count + 1])
    for count in range(peaks + 1):
        tariff.peaks[count], tariff.most_for_peaks[count] = rewards.peaks[count], max(rewards.peaks[count:])
    for count, points in enumerate(rewards.places):
        tariff.slot[count] = points
    tariff.rank, tariff.peak_slots = rewards.ranks, rewards.peak_places
    tariff.draw, tariff.win, tariff.stock_card = rewards.draw, rewards.win, rewards.stock_card
    for longest in range(1, cards + 1):
        most = tariff.most_for_runs[longest]
        for count in range(1, cards + 1):
            most[count] = most[count - 1]
            for length in range(1, min(longest, count) + 1):
                most[count] = max(most[count], most[count - length] + tariff.run[length])
    return 0


cdef bint favours_long_runs(const Tariff* tariff, int cards) noexcept nogil:
    """If not, knowing how long a run can be would seldom lower a bound."""
    return tariff.most_for_runs[cards][cards] > tariff.most_for_runs[max(cards // 3, 1)][cards]
