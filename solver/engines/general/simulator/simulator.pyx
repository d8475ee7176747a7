"""Plays one deal many times, each time as another person of a crowd might (styles.py).

A player sees no card that is face down. Any change to its choices is a new rating version.
"""

from itertools import accumulate
from zlib import crc32

from libc.stdint cimport int8_t

include "core/record.pxi"
include "core/shape.pxi"
include "core/game.pxi"
include "core/state.pxi"
include "core/state_records.pxi"
include "core/meter.pxi"
include "core/random.pxi"
include "general/dealing.pxi"
include "general/habits.pxi"
include "people.pxi"
include "choosing.pxi"
include "playing.pxi"

cdef enum:
    DEALT_CARD_WORK = 4


cdef class Table:
    """A position that is ready to be played. It is a record or a Knowledge, whose unknown cards each game deals afresh.

    Each game has a number, which gives it its person, its luck and those cards.
    """

    cdef Player player
    cdef Dealer dealer
    cdef State start
    cdef uint64_t seed

    def __init__(self, cards, frame, rules, rewards, earned):
        cdef Game* game = &self.player.game
        read_player(&self.player, frame, rules, rewards)
        if isinstance(cards, bytes):
            read_known_state(game, &self.start, cards, earned)
            # Otherwise every deal of such a layout would meet the very same people.
            self.seed = crc32(cards) if rules.table.shows_only_fixed_cards else 0
        else:
            unknown = Unknown(cards.unknown, cards.stock_size, cards.spare_size)
            read_state(game, &self.start, cards.record, unknown, earned)
            prepare_dealer(&self.dealer, game, cards.unknown, cards.unseen, rules.table.is_endless)
        self.seed ^= seed_of(game, &self.start)

    cdef inline int deal(self, uint64_t number) noexcept nogil:
        """Returns its work."""
        cdef Dealer dealer
        if not (self.dealer.slots or self.dealer.reserve):
            return 0
        dealer = self.dealer
        dealer.random = mixed(mixed(~self.seed) + number)
        deal_unseen(&dealer, &self.player.game)
        return DEALT_CARD_WORK * (count_slots(dealer.slots) + count_slots(dealer.reserve))

    def dealt(self, uint64_t number):
        """The record of that game."""
        self.deal(number)
        return record_of(&self.player.game, self.start)

    def play(self, people, numbers, by_stock, allowance):
        """The score and the points of each of those games, and what is counted `by_stock`."""
        cdef Player* player = &self.player
        cdef Crowd crowd
        cdef State state
        cdef Cuts all_cuts
        cdef Cuts* cuts = NULL if by_stock is None else &all_cuts
        cdef Meter meter = new_meter(allowance)
        cdef uint64_t first = numbers.start
        cdef int games = len(numbers), game, work
        read_crowd(&crowd, people)
        if cuts != NULL:
            read_cuts(cuts, &player.game, by_stock.close, by_stock.spares)
        scores, points = bytearray(games), bytearray(games * sizeof(int32_t))
        cdef int8_t* score = <int8_t*><char*>scores
        cdef int32_t* total = <int32_t*><char*>points
        with nogil:
            for game in range(games):
                work = self.deal(first + game)
                seat(player, &crowd, mixed(self.seed + first + game))
                if player.game.is_plain:
                    state = play_game(player, self.start, cuts, True)
                else:
                    state = play_game(player, self.start, cuts, False)
                score[game], total[game] = outcome(&state), state.points
                spend(&meter, work + player.work)
            report_work(&meter)
        return scores, points, [] if cuts == NULL else ends_by_stock(cuts, player.game.stock_size)

    def points_after(self, int written, people, int games, allowance):
        """The mean points of so many games that start with that move, at the stop that is best for them all."""
        cdef Crowd crowd
        cdef int64_t steps[STOPS]
        cdef Meter meter = new_meter(allowance)
        cdef int move = move_written_as(&self.player.game, &self.start, written), game, work
        read_crowd(&crowd, people)
        memset(steps, 0, sizeof(steps))
        with nogil:
            for game in range(games):
                work = self.deal(game)
                seat(&self.player, &crowd, mixed(self.seed + game))
                add_points_at_stops(&self.player, self.start, move, steps)
                spend(&meter, work + self.player.work)
            report_work(&meter)
        return max(accumulate(steps)) / games


cdef list ends_by_stock(const Cuts* cuts, int stock):
    cdef int wins = 0, close_wins = 0, near_misses = 0, size
    ends = []
    for size in range(stock):
        wins, close_wins = wins + cuts.wins[size], close_wins + cuts.close_wins[size]
        near_misses += cuts.near_misses[size]
        ends.append((wins, close_wins, near_misses))
    return ends


cdef uint64_t seed_of(const Game* game, const State* state) noexcept nogil:
    """Even the player's luck depends only on the cards that show."""
    cdef Slots shown = state.left & ~hidden_slots(game, state)
    cdef uint64_t seed = state.top
    cdef int slot
    for slot in range(game.shape.slots):
        seed = mixed(seed + (game.ranks[slot] if shown & only(slot) else 0))
    return seed
