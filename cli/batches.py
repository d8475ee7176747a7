"""Commands about many deals. `batch` and `find` run in this process, or as a job on a server."""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from caddie.solver import InputError
from caddie.solver.batch.options import KEEP, KEPT, PLAN_OPTIONS
from caddie.solver.engines.samples import RATES
from caddie.solver.formats.answers import to_json
from caddie.solver.formats.notices import Notices

from . import display, options, seeds

_shared = options.together(
    options.rules,
    *(options.flag_for(option) for option in PLAN_OPTIONS if option.applies_to_find),
    seeds.flags,
    options.row_format,
    click.option("--threads", type=click.IntRange(1, 1024), help="The default is every core."),
    click.option("--server", metavar="URL", help="Run as a job on this server."),
    options.key,
)


@click.command(epilog="FILE is a file or folder of deals, or - for stdin.")
@click.argument("file", required=False)
@click.option("--first", help="The first deal of a range.")
@click.option("--count", type=int, help="How many deals the range has.")
@options.together(*(options.flag_for(option) for option in PLAN_OPTIONS if not option.applies_to_find))
@click.option("--keep", type=click.Choice(list(KEPT)), default=KEEP.default, help="A summary is printed as JSON.")
@_shared
def batch(file: str | None, first: str | None, count: int | None, **flags: Any) -> None:
    """Solve many deals. Rows go to stdout, and progress and the summary to stderr."""
    flags["seed"] = seeds.read_seed(flags["seed"], flags.pop("seed_file"), has_numbers=file is None)
    if flags["seed"] is not None and file is None and first is None:
        first = "1"
    if file is None and first is not None and count is not None:
        _run(None, range={"first": first, "count": count}, **flags)
    elif file is not None and first is None and count is None:
        _run(file, **flags)
    else:
        raise InputError("one_source_required", "Give either FILE, or both --first and --count.")


@click.command()
@click.option("--count", type=int, required=True, help="How many deals to find.")
@click.option("--difficulty", multiple=True, help="Any of easy, medium, hard and expert. Without it, any will do.")
@click.option("--win-rate", help="The lowest and the highest that is wanted of the player, as in 0.33,0.37.")
@click.option("--close-win-rate", help="The same, of the games that are won with little left in the stock.")
@click.option("--near-miss-rate", help="The same, of the games that are lost with little left on the table.")
@click.option("--first", default="1", help="The deal to start from.")
@click.option("--scan-limit", type=int, help="The most deals to look at.")
@_shared
def find(**flags: Any) -> None:
    """List the first winnable deals, of some difficulties or rates, or of any."""
    flags["seed"] = seeds.read_seed(flags["seed"], flags.pop("seed_file"))
    wanted = {name: flags.pop(name) for name in ("count", "difficulty", *RATES, "first", "scan_limit")}
    _run(None, find=wanted, **flags)


@click.command(epilog="FILE has a row for each level, with its game, its plays and its wins. Give - for stdin.")
@click.argument("file")
@options.rules
@options.scoring
@options.as_json
def calibrate(file: str, as_json: bool, **fields: Any) -> None:
    """Find the skill that wins as often as your own players do."""
    from caddie.solver.batch.calibration import calibrate_rows
    from caddie.solver.batch.plans import read_plan
    from caddie.solver.files.reading import read_rows

    plan, notices = read_plan(fields), Notices()
    with options.open_input(file) as levels:
        fitted = calibrate_rows(plan, read_rows(levels, rules=plan.rules, notices=notices), notices)
    display.print_notices(fitted.notices)
    print(json.dumps(to_json(fitted)) if as_json else display.calibration_text(fitted))


def _run(
    file: str | None, format: str, threads: int | None, server: str | None, key: str | None, **fields: Any
) -> None:
    from caddie.solver.batch.plans import read_plan

    from .running import run_here, run_on_server

    request = {name: value for name, value in fields.items() if value is not None}
    plan = read_plan(request)
    output = None if request.get("keep") == "summary" else sys.stdout.buffer
    with ExitStack() as stack:
        source = None
        if file is not None:
            source = Path(file) if Path(file).is_dir() else stack.enter_context(options.open_input(file))
        if server:
            run_on_server(server, key, request | plan.as_named(), source, output, format)
        else:
            run_here(plan, source, output, format, threads)


COMMANDS = (batch, find, calibrate)
