# How a person chooses among the cards that fit.
#
# Needs core/state.pxi, general/habits.pxi and people.pxi.

from libc.stdint cimport int64_t

cdef enum:
    MOST_IN_PLAY = 2 * DECK + 4
    LOOK_WORK = 10  # for each card that is looked at
    COVER_WORK = 2  # and for each card that lies directly beneath it
    WHOLE = 1 << 12  # of a fraction
    SUITS = 4
    USUAL_RUN = 6
    USUAL_PLACE = 2  # of a card in its run, from 0
    TURNED_PER_MATCH = 3
    PRIZE_SHARES = 4  # A card gets one of these of the points in each slot beneath it.
    MOST_WORTH = 1 << 20  # of one card's points

cdef struct Player:
    Game game
    Style style
    int special_worths[SLOTS]
    int buried[SLOTS]
    int64_t prizes[SLOTS]
    int look_works[SLOTS]
    int shares[MOST_IN_PLAY + 1]  # the fraction that each of so many hosts has
    int64_t in_pack[RANKS + 1]
    int64_t in_play[RANKS + 1]  # by rank: the cards that the player has not seen go to the waste
    int64_t usual_points  # of a card, as a fraction, or 0 if no card has points of its own
    double point_worth  # to this person
    bint is_endless
    Slots unlocked
    int looks_left
    int64_t work
    uint64_t random


cdef int read_player(Player* player, frame, rules, rewards) except -1:
    cdef const Cover* cover = &player.game.shape.cover
    cdef int slot, i, rank
    memset(player, 0, sizeof(Player))
    read_game(&player.game, frame, rules)
    read_tariff(&player.game, rewards)
    player.usual_points = usual_points(&player.game.tariff, rules.table.slots)
    for slot in range(player.game.shape.slots):
        player.buried[slot] = count_slots(cover.buried[slot])
        player.prizes[slot] = prize_of(&player.game, slot) if player.usual_points else 0
        player.special_worths[slot] = 0 if player.game.is_plain else special_worth(&player.game, slot)
        player.look_works[slot] = LOOK_WORK + COVER_WORK * count_slots(cover.beneath[slot])
    player.is_endless = rules.table.is_endless
    for i in range(0 if player.is_endless else MOST_IN_PLAY + 1):  # In an endless pack, no rank grows scarce.
        player.shares[i] = WHOLE // (1 + i)
    for rank in range(ACE, JOKER):
        player.in_pack[rank] = SUITS * (1 if player.is_endless else rules.table.copies)
    return 0


cdef int64_t usual_points(const Tariff* tariff, int slots) noexcept:
    """Points count against this, so that a scoring in tens is played as one in thousands is."""
    cdef int64_t points = 0
    cdef int i
    for i in range(SLOTS):
        points += WHOLE * <int64_t>abs(tariff.places[i]) // slots
    for i in range(USUAL_RUN):
        points += WHOLE * <int64_t>abs(tariff.run[i]) // USUAL_RUN
    for i in range(RANKS):
        points += WHOLE * <int64_t>abs(tariff.ranks[i]) // JOKER
    return points


cdef int64_t prize_of(const Game* game, int slot) noexcept:
    cdef int64_t beneath = 0
    cdef int other
    for other in range(game.shape.slots):
        beneath += game.tariff.places[other] if game.shape.cover.buried[slot] & only(other) else 0
    return game.tariff.places[slot] + beneath // PRIZE_SHARES


cdef inline void seat(Player* player, const Crowd* crowd, uint64_t luck) noexcept nogil:
    player.random, player.style = luck, person_from(crowd, mixed(~luck))
    if player.usual_points:
        player.point_worth = <double>(WHOLE * player.style.greed) / player.usual_points


cdef inline int luck_below(Player* player, int limit) noexcept nogil:
    player.random = mixed(player.random)
    return (player.random >> 32) * limit >> 32


cdef inline int host_share(const Player* player, int rank) noexcept nogil:
    cdef const Shape* shape = &player.game.shape
    return player.shares[max(player.in_play[shape.lower[rank]] + player.in_play[shape.higher[rank]], 0)]


cdef inline int points_worth(const Player* player, int slot, Slots left, int run, int turned) noexcept nogil:
    """Of a match that follows so many in its run, and leaves those cards. Each card that has `turned` up may let the
    run go on. A usual run's points and a peak's would come later anyway, and chasing them was found to earn less."""
    cdef const Tariff* tariff = &player.game.tariff
    cdef int64_t usual = tariff.run[min(USUAL_PLACE, tariff.settled)]
    cdef int64_t points = tariff.run[min(run, tariff.settled)] - usual
    points += (tariff.run[min(run + 1, tariff.settled)] - usual) * turned // TURNED_PER_MATCH
    points *= tariff.factors[peaks_cleared(&player.game, left)]
    points += player.prizes[slot] + tariff.ranks[player.game.ranks[slot]]
    return <int>max(min(points * player.point_worth, MOST_WORTH), -MOST_WORTH)


cdef inline int outs(const Player* player, Slots exposed) noexcept nogil:
    """The cards still in play that some exposed card would go on."""
    cdef const int64_t* in_play = &player.in_pack[0] if player.is_endless else &player.in_play[0]
    cdef int64_t cards = 0
    cdef int rank
    for rank in range(RANKS + 1):  # All sixteen, and of one width, so that the compiler makes it four vectors.
        cards += in_play[rank] & -<int64_t>(exposed & player.game.fitting[rank] != 0)
    return cards


cdef int run_worth(Player* player, int slot, Slots left, Slots exposed, int run, int turned) noexcept nogil:
    """That of the best run of visible cards that starts with this one. The player imagines only matches."""
    cdef const Style* style = &player.style
    cdef int rank = player.game.ranks[slot], best = 0
    left ^= only(slot)
    cdef Slots uncovering = uncovered_by(&player.game.shape.cover, slot, left)
    cdef Slots turning = uncovering & player.game.shape.face_down
    exposed = (exposed ^ only(slot)) | (uncovering ^ turning)
    cdef int worth = style.card + style.buried * player.buried[slot] + player.special_worths[slot]
    worth += style.turning * count_slots(turning)
    if style.scarcity:
        worth += style.scarcity * host_share(player, rank) // WHOLE
    player.looks_left -= 1
    player.work += player.look_works[slot]
    cdef Slots playable = exposed & player.game.fitting[rank] & player.unlocked
    player.in_play[rank] -= 1
    turned += count_slots(turning)
    if player.usual_points:
        worth += points_worth(player, slot, left, run, 0 if playable else turned)
    if style.outs and not playable:
        worth += style.outs * outs(player, exposed) // SUITS
    while playable and player.looks_left > 0:
        best = max(best, run_worth(player, lowest_slot(playable), left, exposed, run + 1, turned))
        playable &= playable - 1
    player.in_play[rank] += 1
    return worth + best


cdef inline int choose(Player* player, const State* state, Slots playable) noexcept nogil:
    cdef int best = lowest_slot(playable), best_worth = -(1 << 30), care = player.style.care, worth, slot
    if playable == only(best):
        return best
    if not care or (care < FULL_CARE and luck_below(player, FULL_CARE) >= care):
        for slot in range(luck_below(player, count_slots(playable))):
            playable &= playable - 1
        return lowest_slot(playable)
    player.unlocked = ~locked_slots(&player.game, state.left, state.left)
    while playable:
        slot = lowest_slot(playable)
        playable &= playable - 1
        player.looks_left = player.style.looks
        worth = run_worth(player, slot, state.left, state.exposed, state.run, 0)
        worth += luck_below(player, player.style.whim)
        if worth > best_worth:
            best, best_worth = slot, worth
    return best
