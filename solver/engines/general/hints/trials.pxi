# A check of the network's chance against games that it plays on from here.
#
# A game's outcome is mostly luck, and would say little. So before each card turns up, a game compares the network's
# chance with what it finds by looking that card ahead. Those differences add up to the error of the first chance.
#
# Needs core/random.pxi and lookahead.pxi.

cdef float SETTLED = 0.02  # With a chance this near to 0 or 1, little more can be learnt.


cdef int rank_at_random(const View* view, uint64_t* seed) noexcept nogil:
    cdef int card = random_below(seed, view.pool), rank = ACE
    while card >= view.unseen[rank]:
        card, rank = card - view.unseen[rank], rank + 1
    return rank


cdef int play_trial(Lookahead* search, State state, uint64_t* seed, float* chance) except -1 nogil:
    """It turns up the view's cards. If the work runs out, the chance has the differences so far."""
    cdef View* view = search.view
    cdef Choices choices
    cdef Value ahead
    cdef int rank
    follow_runs(search, &state, &choices)
    chance[0] = choices.best_first[0].value.chance
    while True:
        state = choices.best_first[choose(search, &choices, 1, &ahead)].state
        if search.work_left < 0:
            break
        chance[0] += ahead.chance - choices.best_first[0].value.chance
        if not (awaits_chance(view, &state) and SETTLED < ahead.chance < 1 - SETTLED):
            break
        rank = rank_at_random(view, seed)
        count_unseen(view, rank, -1)
        if state.exposed & view.hidden:
            toggle_hidden(view, lowest_slot(state.exposed & view.hidden), rank)
        else:
            state.top = rank
        follow_runs(search, &state, &choices)
    return 0


cdef int chance_by_trials(Lookahead* search, int move, int games, uint64_t seed, float* mean) except -1 nogil:
    """A game that runs out of work counts only if it is the first."""
    cdef View dealt = search.view[0]
    cdef State after = dealt.start
    cdef float chance
    cdef int played
    apply(&dealt.game, &after, move)
    mean[0] = 0
    for played in range(games):
        play_trial(search, after, &seed, &chance)
        search.view[0] = dealt
        if played and search.work_left < 0:
            break
        mean[0] += (chance - mean[0]) / (played + 1)
    return 0
