"""Counts the multisets of ranks that can be drawn."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def count_multisets(sizes: tuple[int, ...], most: int) -> tuple[int, ...]:
    """For each number of draws up to `most`, from piles of those sizes."""
    ways = [1] + [0] * most
    for size in sizes:
        ways = [sum(ways[max(drawn - size, 0) : drawn + 1]) for drawn in range(most + 1)]
    return tuple(ways)
