# Chooses among the looks, by successive halving: the steady player finishes the game from each, on the same deals of
# the unknown cards, and the worse half is dropped. A look's regret stands for the moves that it is likely to waste.
#
# Needs general/steady_player.pxi and passes.pxi.

# These were found by following whole games of TriPeaks.
cdef enum:
    UNDO_REGRET = 20
    LOSS_REGRET = 150
    CARD_REGRET = 30  # for each card that a lost game leaves
    PRIOR_WEIGHT = 5  # of a look's cost in the beam, which decides while the deals are few

cdef enum:
    MOST_LOOKS = 64  # that are kept, to choose among
    ROUND_WORK = 600_000
    MOST_ROUND_DEALS = 200
    PLAYER_LOOKS = 30
    PLAYOUT_WORK = 150  # to set one up

cdef struct Candidate:
    Node look
    int64_t regret  # in all the deals so far
    int wins

cdef struct Trial:
    Playout playout
    State start
    int standing  # moves
    int in_play[RANKS + 1]  # at the start
    Candidate candidates[MOST_LOOKS]  # the best first
    int count
    int deals


cdef int cards_left_after(Trial* t, const Node* look) noexcept nogil:
    cdef Playout* p = &t.playout
    cdef State state = look.state
    cdef uint64_t gone = t.start.left & ~state.left
    memcpy(p.in_play, t.in_play, sizeof(t.in_play))
    while gone:
        count_off(p, p.game.ranks[lowest_slot(gone)])
        gone &= gone - 1
    gone = lowest_bits(state.taken) & ~(state.queue | state.stacked)
    while gone:
        count_off(p, p.game.reserve[lowest_slot(gone)])
        gone &= gone - 1
    if state.top == UNKNOWN:
        state.top = p.game.reserve[look.step.card]
    p.work += PLAYOUT_WORK
    return play_out(p, state, steady_move(p, &state, False))


cdef inline int undo_regret(const Trial* t, const Candidate* candidate) noexcept nogil:
    return UNDO_REGRET * (t.standing - candidate.look.state.points)


cdef int play_round(Meter* meter, Trial* t) except -1 nogil:
    cdef Candidate* candidate
    cdef int64_t work = 0
    cdef int cards, i, last = t.deals + MOST_ROUND_DEALS
    while work < ROUND_WORK and t.deals < last:
        deal_unseen(&t.playout.dealer, &t.playout.game)
        t.deals += 1
        t.playout.work = DEAL_WORK
        for i in range(t.count):
            candidate = &t.candidates[i]
            cards = cards_left_after(t, &candidate.look)
            candidate.wins += cards == 0
            candidate.regret += undo_regret(t, candidate) + (LOSS_REGRET + CARD_REGRET * cards if cards else 0)
        spend(meter, t.playout.work)
        work += t.playout.work
    return 0


cdef void drop_worse_half(Trial* t) noexcept nogil:
    """With it go any whose undos alone are worse than the best."""
    cdef Candidate* candidates = t.candidates
    cdef Candidate moved
    cdef int i, place
    for i in range(1, t.count):
        moved, place = candidates[i], i
        while place and candidates[place - 1].regret > moved.regret:
            candidates[place] = candidates[place - 1]
            place -= 1
        candidates[place] = moved
    t.count = (t.count + 1) // 2
    while t.count > 1 and undo_regret(t, &candidates[t.count - 1]) * t.deals > candidates[0].regret:
        t.count -= 1


cdef int choose_look(Search* s, Trial* t) except -1 nogil:
    """It is then the trial's first candidate. Even an only look is played out, for its chance of a win."""
    cdef int i
    keep_promising(s, &s.looks, MOST_LOOKS)
    t.playout.most_looks, t.playout.dealer.random = PLAYER_LOOKS, 1
    t.count, t.deals = s.looks.layer.count, 0
    memcpy(t.in_play, t.playout.in_play, sizeof(t.in_play))
    for i in range(t.count):
        t.candidates[i] = Candidate(nodes_of(&s.looks)[i], 0, 0)
        t.candidates[i].regret = PRIOR_WEIGHT * cost_of_look(s, &t.candidates[i].look.state)
    while t.count > 1 or not t.deals:
        play_round(&s.meter, t)
        drop_worse_half(t)
    return 0
