# What the player can see, as view.py has it, and what a move is worth.
#
# To the player, the cards that lie face down, those of the stock and the spare ones are one pool. So the order of the
# stock means nothing here, and only its size counts.
#
# Needs core/state.pxi and core/state_records.pxi.

cdef enum:
    MOST_MOVES = SLOTS + 1 + JOKER

cdef struct View:
    Game game  # Its hidden cards have no rank, and its reserve is UNKNOWN.
    State start
    Slots hidden
    int unseen[RANKS]
    int pool  # all that are unseen
    bint is_endless
    int moves[MOST_MOVES]
    int move_count

cdef struct Value:
    float chance
    float cards_left


cdef int read_view(View* view, given, rewards=None) except -1:
    memset(view, 0, sizeof(View))
    read_game(&view.game, given.frame, given.rules)
    read_tariff(&view.game, rewards)
    view.hidden, view.pool, view.is_endless = given.hidden, sum(given.unseen), given.rules.table.is_endless
    earned = None if rewards is None else given.earned
    read_state(&view.game, &view.start, given.whole_record, Unknown(view.hidden, given.stock, given.spare), earned)
    for rank, cards in zip(range(ACE, RANKS), given.unseen):
        view.unseen[rank] = cards
    for written in given.moves[:MOST_MOVES]:
        view.moves[view.move_count] = move_written_as(&view.game, &view.start, written)
        view.move_count += 1
    return 0


cdef inline Value value_if_stopped(const State* state) noexcept nogil:
    return Value(state.left == 0, count_slots(state.left))


cdef list as_pairs(const View* view, const Value* values):
    return [(values[i].chance, values[i].cards_left) for i in range(view.move_count)]
