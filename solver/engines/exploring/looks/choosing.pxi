# Needs frontier.pxi and common/steady_player.pxi.

cdef enum:
    MEMO = 4096

cdef struct Dead:
    Slots left
    uint32_t stamp
    uint8_t top
    uint8_t drawn

cdef struct Trial:
    Playout playout
    uint8_t pool[2 * DECK + 4]
    int pool_size
    int in_pack[RANKS]
    uint64_t unknown_stock
    int64_t totals[MOST_LOOKS]
    Dead dead[MEMO]
    uint32_t stamp
    int nodes

cdef bint can_win(Trial* t, Slots left, Slots exposed, int top, int drawn) noexcept nogil:
    cdef Playout* p = &t.playout
    cdef Slots untried = exposed, plays, after
    cdef int slot, turn = drawn, card = top
    if not left:
        return True
    cdef Dead* dead = &t.dead[((left + top) * 0x9E3779B97F4A7C15ULL ^ top * 0xD6E8FEB86659FD93ULL) >> 52]
    if dead.stamp == t.stamp and dead.left == left and dead.top == top and dead.drawn <= drawn:
        return False
    t.nodes -= 1
    p.work += 30
    while untried and t.nodes > 0:
        plays = untried & p.deal.fitting[card]
        untried = 0 if plays and p.shape.rules.when_stuck else untried ^ plays
        while plays and t.nodes > 0:
            slot = lowest_slot(plays)
            plays &= plays - 1
            after = left ^ only(slot)
            if can_win(t, after, exposed ^ only(slot) | uncovered_by(&p.shape.cover, slot, after), p.record[slot], turn):
                return True
        if turn == p.deal.stock_size:
            break
        card, turn = p.deal.stock[turn], turn + 1
    if t.nodes > 0:
        dead[0] = Dead(left, t.stamp, top, drawn)
    return False


cdef int regret_of(const Frontier* f, Trial* t, const State* look) noexcept nogil:
    cdef Playout* p = &t.playout
    cdef bint draws = look.move == STOCK_MOVE
    cdef Slots left = look.left if draws else look.left | only(look.move), gone = f.deal.left & ~left
    cdef int drawn = look.drawn - draws, i
    memcpy(p.in_play, t.in_pack, sizeof(t.in_pack))
    while gone:
        p.in_play[p.record[lowest_slot(gone)]] -= 1
        gone &= gone - 1
    for i in range(drawn):
        p.in_play[p.deal.stock[i]] -= 1
    cdef int cards = play_out(p, left, exposed_in(&f.shape, left), drawn, look.move)
    p.work += 100
    if not cards:
        return 0
    t.nodes = P[6]
    if P[6] and can_win(t, look.left, exposed_in(&f.shape, look.left), p.deal.stock[drawn] if draws else look.top, look.drawn):
        return P[7] + P[13] * count_slots(look.left)
    return P[8] + P[9] * cards + P[12] * (count_slots(f.deal.left ^ look.left) + look.drawn - look.kept)


cdef struct Candidate:
    State look
    double prior
    int64_t regret
    int wins
    double mean

cdef const State* choose_look(Frontier* f, const uint8_t* unseen, double* chance) except NULL nogil:
    cdef Trial t
    cdef State* looks = states_of(&f.looks)
    cdef Candidate c[MOST_LOOKS]
    cdef Candidate moved
    cdef int count = f.looks.count, rank, i, j, deals = 0, slot, regret
    cdef int64_t work
    memset(&t, 0, sizeof(Trial))
    f.shape.face_down = f.unknown
    prepare_playouts(&t.playout, &f.shape, f.deal.ranks, f.shape.record_size, f.deal.stock_size)
    t.playout.most_looks, t.playout.random = 30, 1
    for rank in range(ACE, RANKS):
        memset(t.pool + t.pool_size, rank, unseen[rank - ACE])
        t.pool_size += unseen[rank - ACE]
        t.in_pack[rank] = unseen[rank - ACE] + count_slots(f.deal.of_rank[rank])
    for i in range(f.deal.stock_size):
        t.unknown_stock |= <uint64_t>(f.deal.stock[i] == NO_CARD) << i
        t.in_pack[f.deal.stock[i]] += 1
    for i in range(count):
        c[i] = Candidate(looks[i], P[14] * cost_of(f, &looks[i]), 0, 0, 0)
    while True:
        work = 0
        j = 0
        while work < P[10] * 1000 and j < 200:
            deal_unseen(&t.playout, f.unknown, t.unknown_stock, t.pool, t.pool_size)
            t.stamp += 1
            t.playout.work = DEAL_WORK
            for i in range(count):
                regret = regret_of(f, &t, &c[i].look)
                c[i].regret += regret + P[11] * (f.moves - c[i].look.kept)
                c[i].wins += regret == 0
            spend(&f.meter, t.playout.work)
            work += t.playout.work
            j += 1
        deals += j
        for i in range(count):
            c[i].mean = (c[i].prior + c[i].regret) / deals
        for i in range(1, count):
            moved, j = c[i], i
            while j and c[j - 1].mean > moved.mean:
                c[j], j = c[j - 1], j - 1
            c[j] = moved
        count = (count + 1) // 2
        while count > 1 and P[11] * (f.moves - c[count - 1].look.kept) > c[0].mean:
            count -= 1
        if count == 1:
            break
    chance[0] = c[0].wins / <double>deals
    looks[0] = c[0].look
    return looks
