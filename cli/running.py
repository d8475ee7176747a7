"""Runs a batch and reports on it. With no `output` for rows, the summary is printed as JSON instead."""

import io
import json
import shlex
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from caddie.solver.batch import results
from caddie.solver.batch.inputs import extras_of, planned_rows
from caddie.solver.batch.local import Run
from caddie.solver.batch.plans import Plan
from caddie.solver.batch.prospects import with_prospects
from caddie.solver.errors import blaming, count, printable
from caddie.solver.files.reading import folder_rows
from caddie.solver.files.rows import RawRow
from caddie.solver.formats import json_text
from caddie.solver.formats.games import game_fields
from caddie.solver.formats.notices import Notices

from .display import print_notices, summary_text, table
from .errors import CommandError
from .progress import progress_bar

if TYPE_CHECKING:
    from .client import Client

Source = Path | IO[bytes] | None  # a folder, a file, or nothing for numbered deals

_PATIENCE_SECONDS = 300  # a running job outlives a restart of its server


def run_here(plan: Plan, source: Source, output: IO[bytes] | None, format: str, threads: int | None) -> None:
    rows: Iterable[RawRow] = ()
    notices = Notices()
    if isinstance(source, Path):
        plan, rows = plan.for_rows(extras_of(folder_rows(source))), folder_rows(source, notices)
    elif source:
        plan, rows = planned_rows(plan, source, notices)
    else:
        plan = with_prospects(plan, early := Notices())
        print_notices(early)
    run, started = Run(plan, rows, threads), time.perf_counter()
    # Rows that scroll past on the terminal are their own progress.
    with progress_bar("Solving", wanted=output is None or not output.isatty()) as show:
        for start, shard in run:
            if output:
                output.write(b"" if start else results.header(plan, format))
                output.write(results.write_shard(plan, shard, start, format))
                output.flush()
            show(run.rows, plan.wanted or plan.count or None)
    print_notices([*notices, *run.notices()])
    _report(run.summary(), time.perf_counter() - started, run.rows, plan.wanted, as_json=output is None)


def _report(summary: Mapping[str, Any], seconds: float, rows: int, wanted: int, *, as_json: bool) -> None:
    if as_json:
        print(json.dumps(summary))
    print(
        f"{summary_text(summary)}; {seconds:.1f} s, {summary['deals'] / seconds:.0f} deals a second",
        file=sys.stderr,
    )
    found = f"Found {rows} of {wanted}."
    if summary.get("too_hard"):
        found += " It passed over the deals that were too hard: raise --max-states to judge them."
    if wanted and rows < wanted:
        raise CommandError(f"{found} The scan ended at its limit: raise --scan-limit to look further.")
    if wanted:
        print(found, file=sys.stderr)
    elif summary["deals"] == summary["invalid"] + summary.get("too_hard", 0):
        raise CommandError("No row has an answer.")
    if (checks := summary.get("expectations")) and checks["missed"]:
        raise CommandError(f"Not as expected: {count(checks['missed'], 'row')}. The column `unexpected` says why.")
    if checks and not checks["met"]:
        raise CommandError("No row has `expect`, so nothing was checked.")


def run_on_server(
    url: str, key: str | None, request: dict[str, Any], source: Source, output: IO[bytes] | None, format: str
) -> None:
    from .client import Client

    started = time.perf_counter()
    with Client(url, key, patience=5) as client:
        job = client.submit(**request) if source is None else client.upload(_rewindable(source), **request)
        print(f"Job {job['id']}", file=sys.stderr)
        print_notices(early := job.get("notices", ()))
        try:
            job = watch(client, job["id"])
            if output:
                client.download(job["id"], output, format)
        except KeyboardInterrupt:
            _say_how_to_follow(job["id"], url, keyed=bool(key))
            raise
    print_notices(notice for notice in job.get("notices", ()) if notice not in early)
    wanted = job["progress"]["total"] if "find" in job else 0
    _report(job["summary"], time.perf_counter() - started, job["progress"]["done"], wanted, as_json=output is None)


def _say_how_to_follow(job_id: str, url: str, *, keyed: bool) -> None:
    target = f"{job_id} --server {shlex.quote(url)}{' --key KEY' if keyed else ''}"
    actions = {"Follow it": "watch", "Get its rows": "results", "Cancel it": "cancel"}
    commands = table((f"  {purpose}:", f"caddie jobs {verb} {target}") for purpose, verb in actions.items())
    print(f"\nJob {job_id} goes on at the server.\n{commands}", file=sys.stderr)


def watch(client: "Client", job_id: str) -> dict[str, Any]:
    """Waits for a job to be done. Any other end is an error."""
    client.patience = _PATIENCE_SECONDS
    with progress_bar("Solving") as show:
        job = client.wait(job_id, lambda job: show(job["progress"]["done"], job["progress"]["total"]))
    if job["state"] != "done":
        reason = f" {printable(job['error'])}" if job["error"] else ""
        raise CommandError(f"The job is {job['state']}.{reason} `caddie jobs resume {job_id}` goes on with it.")
    return job


def _as_row(file: RawRow) -> object:
    if file.kind != "json":
        return {"id": file.id, "board": file.content if file.kind == "board" else ""}
    with blaming(place=printable(file.id or "")):
        return {"id": file.id} | game_fields(json_text.loads(file.content))


def _rewindable(source: Path | IO[bytes]) -> IO[bytes]:
    """A retry must be able to send the file again."""
    if not isinstance(source, Path) and source.seekable():
        return source
    file = tempfile.TemporaryFile()  # noqa: SIM115
    if isinstance(source, Path):
        for row in folder_rows(source, notices := Notices()):
            if row.kind == "error":
                print(printable(f"{row.id}: {row.content}"), file=sys.stderr)
            file.write(json.dumps(_as_row(row)).encode() + b"\n")
        print_notices(notices)
    else:
        file.writelines(iter(lambda: source.read(io.DEFAULT_BUFFER_SIZE), b""))
    file.seek(0)
    return file
