# Sets of states in which none makes another needless.
#
# Drawing at any time, a player with more of the stock can skip to where another is. So of two states with one key,
# the one that has drawn fewer is no worse, if its points make up for the draws. That fails while a bomb could count
# those draws, and under when-stuck.
#
# Needs core/meter.pxi, core/buffer.pxi, core/layer.pxi and core/state.pxi.

cdef enum:  # what a node is
    IN_TURN
    WAITING  # Its next move is a draw, so its top, its streak and its run no longer matter.
    SPENT    # It has been expanded, or another has made it needless.

cdef enum:
    FEWEST_PLACES = 256
    NODE_WORK = 45

cdef struct Step:  # from an earlier step: so many draws, and then a move unless that is NO_MOVE
    uint32_t parent
    uint8_t draws
    uint8_t move
    uint8_t card  # the place in the reserve of the last one drawn
    uint8_t kind

cdef struct Node:
    State state
    Step step

cdef struct Nodes:
    Layer layer
    Buffer index  # by hash: a node's number, from 1
    size_t places

cdef struct Order:  # what makes one state as good as another
    bint when_stuck
    bint longer_runs_pay
    Slots bombs
    int64_t draw_cost  # the most that a draw which is put off can cost


cdef inline Node* nodes_of(const Nodes* nodes) noexcept nogil:
    return <Node*>nodes.layer.states.start


cdef inline bint may_skip(const Order* order, const State* state, int kind) noexcept nogil:
    if kind == WAITING and not state.stacked:  # It can draw down to the other at once.
        return not (order.when_stuck or state.exposed & order.bombs)
    return not (order.when_stuck or state.left & order.bombs)


cdef inline uint64_t hash_of(const Order* order, const State* state, bint skips) noexcept nogil:
    cdef Key key = key_of(state)
    cdef uint64_t rest = (0 if skips else state.queue) + (0 if order.longer_runs_pay else state.run << 24)
    cdef uint64_t mixed = (
        key.words[0] * 0x9E3779B97F4A7C15ULL + (key.words[1] ^ key.words[3] >> 20) * 0xBF58476D1CE4E5B9ULL
        + key.words[4] * 0x94D049BB133111EBULL + (key.words[5] ^ key.words[5] >> 32) * 0xA0761D6478BD642FULL
        + rest * 0xE7037ED1A0B428DBULL
    )
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93ULL >> 32


cdef inline bint have_one_key(const State* one, const State* other) noexcept nogil:
    cdef Key first = key_of(one), second = key_of(other)
    cdef uint64_t differences = 0
    cdef int i
    for i in range(KEY_WORDS):
        differences |= first.words[i] ^ second.words[i]
    return not differences


cdef inline bint is_as_good(const Order* order, const State* one, const State* other, bint skips) noexcept nogil:
    """For two with one key."""
    cdef uint64_t extra = one.queue ^ other.queue
    if one.guessed & ~other.guessed:
        return False
    if extra and not (skips and one.queue & ~((other.queue & -other.queue) - 1) == other.queue):
        return False
    cdef bint has_the_run = one.run >= other.run if order.longer_runs_pay else one.run == other.run
    return has_the_run and one.points - order.draw_cost * count_slots(extra) >= other.points


cdef int reindex(Meter* meter, const Order* order, Nodes* nodes, size_t places) except -1 nogil:
    cdef uint32_t* index = <uint32_t*>reserve(meter, &nodes.index, places * sizeof(uint32_t), 0)
    cdef const Node* node = <Node*>reserve(
        meter, &nodes.layer.states, places // 2 * sizeof(Node), nodes.layer.count * sizeof(Node)
    )
    cdef size_t number, place
    memset(index, 0, places * sizeof(uint32_t))
    nodes.places = places
    for number in range(nodes.layer.count):
        if node[number].step.kind != SPENT:
            place = hash_of(order, &node[number].state, may_skip(order, &node[number].state, node[number].step.kind))
            while index[place & (places - 1)]:
                place += 1
            index[place & (places - 1)] = number + 1
    return spend(meter, PROBE_WORK * nodes.layer.count)


cdef inline int add_node(Meter* meter, const Order* order, Nodes* nodes, const State* state, Step step) except -1 nogil:
    """Unless one there is as good. It takes the place of those that it makes needless. Says whether the set grew."""
    if 2 * nodes.layer.count >= nodes.places:
        reindex(meter, order, nodes, max(2 * nodes.places, <size_t>FEWEST_PLACES))
    cdef bint skips = may_skip(order, state, step.kind)
    cdef uint32_t* index = <uint32_t*>nodes.index.start
    cdef size_t place = hash_of(order, state, skips) & (nodes.places - 1)
    cdef Node* outdone = NULL
    cdef Node* other
    meter.unreported += NODE_WORK
    while index[place]:
        other = nodes_of(nodes) + index[place] - 1
        if other.state.left == state.left and other.step.kind == step.kind and have_one_key(&other.state, state):
            if is_as_good(order, &other.state, state, skips):
                return False
            if is_as_good(order, state, &other.state, skips):
                if outdone != NULL:
                    outdone.step.kind = SPENT
                outdone = other
        place = (place + 1) & (nodes.places - 1)
        meter.unreported += 1
    if outdone != NULL:
        outdone[0] = Node(state[0], step)
        return False
    nodes_of(nodes)[nodes.layer.count] = Node(state[0], step)
    nodes.layer.count += 1
    index[place] = nodes.layer.count
    return True


cdef inline void empty_nodes(Nodes* nodes) noexcept nogil:
    """A set is used again for another layer, which will be of about the same size."""
    while nodes.places > max(8 * nodes.layer.count, <size_t>FEWEST_PLACES):
        nodes.places //= 2
    if nodes.layer.count:
        memset(nodes.index.start, 0, nodes.places * sizeof(uint32_t))
    nodes.layer.count = 0
