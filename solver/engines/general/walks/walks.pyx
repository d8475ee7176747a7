"""Short walks from a position: the moves that leave a line, the longest runs, and a count of all ways to go on."""

include "core/record.pxi"
include "core/shape.pxi"
include "core/game.pxi"
include "core/state.pxi"
include "core/state_records.pxi"
include "core/meter.pxi"

cdef enum:
    STEP_WORK = 30


def deviations(bytes record, bytes line, frame, rules):
    """The record after each legal move that leaves a legal `line`, and the index of the move it replaces."""
    cdef Game game
    cdef State state, deviated
    cdef Moves moves
    cdef int made, move
    read_game(&game, frame, rules)
    read_known_state(&game, &state, record)
    records, indices = [], []
    for index, written in enumerate(line):
        made, moves = move_written_as(&game, &state, written), legal_moves(&game, &state)
        move = take_move(&moves)
        while move != NO_MOVE:
            if move != made:
                deviated = state
                apply(&game, &deviated, move)
                records.append(record_of(&game, deviated))
                indices.append(index)
            move = take_move(&moves)
        apply(&game, &state, made)
    return b"".join(records), indices


def successors(bytes record, bytes moves, frame, rules, rewards=None, earned=None):
    """The record after each of those legal moves, with its points and its run."""
    cdef Game game
    cdef State state, after
    read_game(&game, frame, rules)
    read_tariff(&game, rewards)
    read_known_state(&game, &state, record, earned)
    found = []
    for written in moves:
        after = state
        apply(&game, &after, move_written_as(&game, &state, written))
        found.append((record_of(&game, after), (after.points, after.run)))
    return found


cdef int longest_run(const Game* game, State state, int move, int* steps_left) noexcept nogil:
    """The most matches with no draw and no held card, from this move on."""
    cdef int best = 0
    cdef bint is_match = not game.tapped & only(move)
    steps_left[0] -= 1
    apply(game, &state, move)
    cdef Moves moves = Moves(0, 0, False, 0) if is_over(&state) else legal_moves(game, &state)
    cdef Slots onward = moves.matches | moves.taps
    while onward and steps_left[0] >= 0 and best < count_slots(state.left):
        best = max(best, longest_run(game, state, lowest_slot(onward), steps_left))
        onward &= onward - 1
    return best + is_match


def longest_runs(view, int steps, allowance):
    """For each legal match, the longest run of known cards that so many steps find, and whether none is longer."""
    cdef Game game
    cdef State state
    cdef int steps_left, cards
    read_game(&game, view.frame, view.rules)
    read_state(&game, &state, view.whole_record, Unknown(view.hidden, view.stock, view.spare))
    runs = []
    for move in [move_written_as(&game, &state, written) for written in view.moves]:
        if move < SLOTS and not game.tapped & only(move):
            steps_left = steps
            cards = longest_run(&game, state, move, &steps_left)
            runs.append((cards, steps_left >= 0))
            allowance.spend(STEP_WORK * (steps - steps_left))
    return runs


cdef uint64_t count_sequences(const Game* game, const State* state, int length) noexcept nogil:
    if not length or is_over(state):
        return not length
    cdef Moves moves = legal_moves(game, state)
    cdef State after
    cdef uint64_t count = 0
    cdef int move = take_move(&moves)
    while move != NO_MOVE:
        after = state[0]
        apply(game, &after, move)
        count += count_sequences(game, &after, length - 1)
        move = take_move(&moves)
    return count


def perft(bytes record, frame, rules, int length):
    """How many sequences of so many legal moves there are. Any two copies of the rules must agree on that."""
    cdef Game game
    cdef State state
    read_game(&game, frame, rules)
    read_known_state(&game, &state, record)
    return count_sequences(&game, &state, length)
