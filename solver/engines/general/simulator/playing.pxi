# One game, and the same game with each shorter stock.
#
# A player draws only when nothing fits, and does not heed the stock's size. So a game with a shorter stock is the same
# game until a draw differs, and only from there is it played apart.
#
# Needs core/state_records.pxi, general/habits.pxi and choosing.pxi.

cdef enum:
    GAME_WORK = 80
    MOVE_WORK = 7
    STOPS = 2 * LONGEST_STOCK + 2  # A player is stuck once for each card of the stock or the hand, and at the end.

cdef struct Cuts:  # the games with a shorter stock, by its size
    bint have_other_spares
    uint8_t reserves[LONGEST_STOCK][LONGEST_STOCK]
    int reserve_sizes[LONGEST_STOCK]
    int close
    # Each of these has how many more games end so than with one card fewer.
    int wins[LONGEST_STOCK + 1]
    int close_wins[LONGEST_STOCK + 1]
    int near_misses[LONGEST_STOCK + 1]
    int parted  # Below this size, they have left the game that is being played.


cdef int read_cuts(Cuts* cuts, const Game* game, int close, spares) except -1:
    """Without `spares`, each has the game's own."""
    cdef int size, i
    memset(cuts, 0, sizeof(Cuts))
    cuts.close, cuts.reserve_sizes[0] = close, game.reserve_size
    if spares is None:
        return 0
    if len(spares) != game.stock_size or game.stock_size + max(map(len, spares), default=0) > LONGEST_STOCK:
        raise ValueError("each shorter stock needs spare cards that fit")
    for size, spare in enumerate(spares):
        memcpy(cuts.reserves[size], game.reserve, sizeof(game.reserve))
        cuts.reserve_sizes[size] = game.stock_size + len(spare)
        for i, rank in enumerate(spare, game.stock_size):
            cuts.reserves[size][i] = checked_rank(rank)
            cuts.have_other_spares |= i >= game.reserve_size or rank != game.reserve[i]
    return 0


cdef inline void count_cuts(Cuts* cuts, int end, int score) noexcept nogil:
    """Those from `parted` up to `end` have one game. The first has that score, and each next one spares a card more."""
    if score <= 0:
        count_between(cuts.wins, cuts.parted, end)
        count_between(cuts.close_wins, cuts.parted, min(cuts.parted + max(cuts.close + score + 1, 0), end))
    elif score <= cuts.close:
        count_between(cuts.near_misses, cuts.parted, end)
    cuts.parted = end


cdef inline void count_between(int* steps, int start, int end) noexcept nogil:
    steps[start] += 1
    steps[end] -= 1


cdef inline int move_on_table(Player* player, const State* state, Moves* moves, bint is_plain) noexcept nogil:
    """NO_MOVE if the player is stuck."""
    cdef int move = NO_MOVE if is_plain else urgent_move(&player.game, state, moves)
    return choose(player, state, moves.matches) if move == NO_MOVE and moves.matches else move


cdef inline void play_on(Player* player, State* state, Cuts* cuts, bint is_plain) noexcept nogil:
    cdef Moves moves
    cdef int move
    while not is_over(state):
        moves = legal_moves_as(&player.game, state, is_plain)
        move = move_on_table(player, state, &moves, is_plain)
        if move == NO_MOVE:
            move = move_when_stuck(&player.game, state, &moves)
            if cuts != NULL and not is_plain:
                part_before_drawing(player, state, cuts)
            elif cuts != NULL and move == STOCK_MOVE:
                count_cuts(cuts, cuts.parted + 1, count_slots(state.left))
            if move == NO_MOVE:
                break
        make_move(player, state, move, is_plain)


cdef inline void make_move(Player* player, State* state, int move, bint is_plain) noexcept nogil:
    apply_as(&player.game, state, move, is_plain)
    player.in_play[state.top] -= is_plain or comes_from_pack(&player.game, move)
    player.work += MOVE_WORK


cdef void part_before_drawing(Player* player, const State* state, Cuts* cuts) noexcept nogil:
    cdef int stock = player.game.stock_size, drawn = stock - count_slots(state.queue & lowest_bits(stock))
    if not state.stacked:
        part_below(player, state, cuts, min(drawn + 1, stock), True)
    elif cuts.have_other_spares:
        part_below(player, state, cuts, stock, True)


cdef void part_below(Player* player, const State* state, Cuts* cuts, int size, bint is_stuck) noexcept nogil:
    cdef State cut
    while cuts.parted < size:
        cut = state[0]
        cut.queue &= lowest_bits(cuts.parted) | ~lowest_bits(player.game.stock_size)
        if not is_stuck or cut.queue or cut.stacked or cut.hand:
            play_apart(player, &cut, cuts)
        count_cuts(cuts, cuts.parted + 1, outcome(&cut))


cdef void play_apart(Player* player, State* state, const Cuts* cuts) noexcept nogil:
    """The player is left as it was."""
    cdef Game* game = &player.game
    cdef uint8_t reserve[LONGEST_STOCK]
    cdef int64_t in_play[RANKS + 1]
    cdef uint64_t random = player.random
    cdef int reserve_size = game.reserve_size
    memcpy(in_play, player.in_play, sizeof(in_play))
    memcpy(reserve, game.reserve, sizeof(reserve))
    if cuts.have_other_spares:
        memcpy(game.reserve, cuts.reserves[cuts.parted], sizeof(reserve))
        game.reserve_size = cuts.reserve_sizes[cuts.parted]
    play_on(player, state, NULL, False)
    memcpy(player.in_play, in_play, sizeof(in_play))
    memcpy(game.reserve, reserve, sizeof(reserve))
    player.random, game.reserve_size = random, reserve_size


cdef inline void begin_game(Player* player, const State* state) noexcept nogil:
    memcpy(player.in_play, player.in_pack, sizeof(player.in_play))
    player.in_play[state.top] -= 1
    player.work = GAME_WORK


cdef inline State play_game(Player* player, State start, Cuts* cuts, bint is_plain) noexcept nogil:
    cdef State* state = &start
    cdef int stock = player.game.stock_size
    begin_game(player, state)
    if cuts != NULL:
        cuts.parted = 0
        # Where a shorter stock leaves more cards for the rewards, any move might show it.
        if stock and cuts.reserve_sizes[0] != player.game.reserve_size:
            part_below(player, state, cuts, stock, False)
    play_on(player, state, cuts, is_plain)
    if cuts != NULL and cuts.parted < stock:
        count_cuts(cuts, stock, outcome(state) + (0 if state.left else stock - cuts.parted))
    return start


cdef void add_points_at_stops(Player* player, State state, int move, int64_t* steps) noexcept nogil:
    """A player may stop after that move, or whenever stuck. Each step gains the points since the stop before."""
    cdef Moves moves
    cdef int stop = 0, before = 0
    begin_game(player, &state)
    while move != NO_MOVE:
        make_move(player, &state, move, False)
        moves = Moves(0, 0, False, 0) if is_over(&state) else legal_moves(&player.game, &state)
        move = move_on_table(player, &state, &moves, False) if moves.matches | moves.taps | moves.hand else NO_MOVE
        if move == NO_MOVE or not stop:
            steps[min(stop, STOPS - 1)] += state.points - before
            stop, before = stop + 1, state.points
        if move == NO_MOVE:
            move = move_when_stuck(&player.game, &state, &moves)
