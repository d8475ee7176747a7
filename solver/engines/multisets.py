"""Counts the multisets of ranks that can be drawn."""

from functools import lru_cache
from math import prod

_DIGIT = 48  # bits. Two decks with their jokers have fewer than 2^48 multisets in all.
_LARGEST_DIGIT = (1 << _DIGIT) - 1


@lru_cache(maxsize=4096)
def count_multisets(sizes: tuple[int, ...], most: int) -> tuple[int, ...]:
    """For each number of draws up to `most`, from piles of those sizes.

    These are the coefficients of the product of each pile's 1 + x + ... + x^size. With a large enough power of two
    for x, that is one product of integers, and they are its digits.
    """
    product = prod(((1 << _DIGIT * (size + 1)) - 1) // _LARGEST_DIGIT for size in sizes)
    return tuple(product >> _DIGIT * drawn & _LARGEST_DIGIT for drawn in range(most + 1))
