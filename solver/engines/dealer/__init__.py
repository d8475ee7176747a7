"""Shuffles, and the records of the decks that they give."""

from ..builds import forward_to_build

__getattr__ = forward_to_build(__name__)
