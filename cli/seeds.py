"""Where a command gets its seed. Other users of a machine can read a command's arguments."""

import os
from contextlib import suppress
from typing import IO

import click

from caddie.solver import InputError
from caddie.solver.errors import blaming
from caddie.solver.formats.text import MAX_ITEM_SIZE

from . import options

_VARIABLE = "CADDIE_SEED"

flags = options.together(
    click.option("--seed", help="Any text. Numbers then count its own deals, which nobody can repeat without it."),
    click.option(
        "--seed-file", help=f"A file with the seed, or -. Unlike --seed, this and {_VARIABLE} keep it from `ps`."
    ),
)


def read_seed(seed: str | None, seed_file: str | None, *, has_numbers: bool = True) -> str | None:
    """The variable may be set for a whole shell, so a list of deals passes it over. An empty one is refused later."""
    if seed is not None:
        if seed_file is not None:
            raise InputError("invalid_option", "Give --seed or --seed-file, not both.", "seed")
        return seed
    if seed_file is not None:
        with blaming("seed"), options.open_input(seed_file) as file:
            seed = _text_of(file)
    elif has_numbers:
        seed = os.environ.get(_VARIABLE)
    # A variable is often filled from a file, and both must give the deals that "$(cat FILE)" gives.
    return seed and seed.rstrip("\r\n")


def _text_of(file: IO[bytes]) -> str:
    """No encoding is guessed, as that would change the deals."""
    if len(content := file.read(MAX_ITEM_SIZE + 1)) > MAX_ITEM_SIZE:
        raise InputError("invalid_option", f"Its file is over the limit of {MAX_ITEM_SIZE:,} bytes.")
    with suppress(UnicodeDecodeError):
        if b"\0" not in content:  # UTF-16 with no byte order mark is valid UTF-8 too.
            return content.decode("utf-8-sig")
    raise InputError("invalid_option", "Its file must be text in UTF-8.")
