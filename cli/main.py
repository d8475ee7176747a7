"""The command's entry point. Commands import what they need when they run, so that it starts fast."""

import atexit
import gc
import os
import sys
from functools import cache
from io import TextIOWrapper
from typing import NoReturn, cast

import click

from .errors import CommandError


@cache
def _build() -> click.Group:
    gc.disable()  # What is imported is never garbage, and looking through it would take a sixth of a short command.
    from caddie.solver import __version__
    from caddie.solver.engines.builds import INSTRUCTION_SET

    from . import batches, jobs, launch, questions

    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)  # Nor is any worth looking for at the end.
    caddie = click.Group(
        commands=[*questions.COMMANDS, *batches.COMMANDS, jobs.jobs, jobs.workers, *launch.COMMANDS],
        help="Golf Solitaire and its family, solved exactly.",
        context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110},
    )
    return click.version_option(__version__, message=f"caddie %(version)s (kernel: {INSTRUCTION_SET})")(caddie)


def _fail(error: object, status: int) -> NoReturn:
    print(f"caddie: {error}", file=sys.stderr)
    sys.exit(status)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from NumPy's own threads
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")  # A terminal may lack a user's letters.
    try:
        caddie = _build()
    except ImportError as error:  # the kernel that was asked for cannot run here
        _fail(error, 1)
    from caddie.solver import DisagreementError, InputError

    try:
        caddie(prog_name="caddie")
    except InputError as error:
        _fail(error, 2)
    except CommandError as error:
        _fail(error, error.exit_status)
    except (DisagreementError, OSError, MemoryError) as error:
        _fail(str(error) or "out of memory", 1)
