from itertools import product

from caddie.solver.engines.multisets import count_multisets


def test_counts_agree_with_listing_them():
    sizes = (0, 1, 2, 4, 4)
    drawn = [sum(each) for each in product(*(range(size + 1) for size in sizes))]
    assert count_multisets(sizes, 13) == tuple(map(drawn.count, range(14)))


def test_the_largest_pack_overflows_no_digit():
    assert sum(count_multisets((8,) * 13 + (4,), 108)) == 9**13 * 5
