"""Jobs: batches that the workers solve."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing

import structlog
from flask import Response, g, request
from redis import RedisError

from caddie.solver import __version__
from caddie.solver.engines.builds import INSTRUCTION_SET
from caddie.solver.formats.answers import to_json
from caddie.worker.fleet import read_fleet, read_workers
from caddie.worker.history import read_history
from caddie.worker.job import JobError, JobJson
from caddie.worker.spool import Spool

from .. import replies
from ..context import context
from ..openapi import route
from ..proxies import path_prefix
from ..replies import Json
from ..request_reading import read_query
from ..requests import JobOptions, JobRequest, PageQuery, ResultsQuery
from ..submission import Intake, read_submission

COMPLETE_HEADER = "Caddie-Results-Complete"
ROWS_HEADER = "Caddie-Results-Rows"

_SMALL_BODY = 64 * 1024
_MEDIA_TYPES = {"csv": "text/csv", "ndjson": "application/x-ndjson"}
_TEXT = {"schema": {"type": "string"}}
_FILE = {"type": "string", "format": "binary"}
_SUBMIT_EXTRA = {
    "parameters": [
        {
            "name": "Idempotency-Key",
            "in": "header",
            "schema": {"type": "string"},
            "description": "The same request with the same key gives the same job.",
        }
    ],
    "requestBody": {
        "content": {
            "application/octet-stream": {"schema": _FILE},
            "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _FILE}, "required": ["file"]}},
        }
    },
}
# OpenAPI 3.1 cannot type a stream of JSON. Having no type also keeps a client's plain call, which would parse the
# whole body as one JSON value, from passing for one that gives text or rows.
_LINES = {"schema": {"description": "A ResultRow on each line."}}
_RESULTS_EXTRA = {"responses": {"200": {"content": {_MEDIA_TYPES["csv"]: _TEXT, _MEDIA_TYPES["ndjson"]: _LINES}}}}

log = structlog.get_logger(__name__)


def _turn() -> AbstractContextManager[None]:
    return context().capacity.jobs.turn(g.caller.sharing_as)


@route(
    "POST",
    "/v1/jobs",
    scope="all",
    body=JobRequest,
    query=JobOptions,
    example={"range": {"first": "1", "count": 100000}},
    more_examples={
        "Secret daily deals": {"find": {"count": 7, "difficulty": "medium"}, "seed": "make this random"},
        "Games to replay": {"deals": [{"id": "first", "deal": "2", "solution": ["AH", "draw", "4H"]}]},
    },
    reply=replies.JOB,
    status=202,
    errors=(507,),
    headers=("Location",),
    extra=_SUBMIT_EXTRA,
)
def submit() -> tuple[JobJson, int, dict[str, str]]:
    """Starts a job.

    The body may also be a file of deals, bare or as a multipart upload, with the options in the query:
    `curl -F file=@deals.csv 'http://127.0.0.1:8000/v1/jobs?include=solution'`
    """
    store, capacity, settings = context().store, context().capacity, context().settings
    intake = Intake(JobOptions, JobRequest, settings.max_upload_bytes, settings.max_upload_rows)
    is_small = (request.content_length or _SMALL_BODY) < _SMALL_BODY
    with (capacity.jobs if is_small else capacity.uploads).turn(g.caller.sharing_as), closing(Spool()) as spool:
        store.ledger.check_usable()  # before the upload, not after it
        plan, keep = read_submission(spool, intake)
        job = store.submit(g.caller.owner, plan, keep, spool, request.headers.get("Idempotency-Key"))
    structlog.contextvars.bind_contextvars(job_id=job.id)
    return job.to_json(), 202, {"Location": f"{path_prefix(request.environ)}/v1/jobs/{job.id}"}


@route("GET", "/v1/jobs", scope="all", query=PageQuery, reply=replies.JOB_PAGE)
def jobs() -> Json:
    """Lists jobs, newest first. An admin key sees every key's."""
    asked = read_query(PageQuery)
    with _turn():
        page, cursor = context().store.page(g.caller.owner, asked.limit, asked.cursor)
    return {"jobs": [job.to_json() for job in page], "next_cursor": cursor}


@route("GET", "/v1/jobs/{job_id}", scope="all", reply=replies.JOB, errors=(409,))
def job(job_id: str) -> JobJson:
    """A job's state, progress and summary so far."""
    with _turn():
        return context().store.get(g.caller.owner, job_id).to_json()


@route(
    "GET",
    "/v1/jobs/{job_id}/results",
    scope="all",
    query=ResultsQuery,
    errors=(409,),
    headers=(COMPLETE_HEADER, ROWS_HEADER, "Content-Disposition"),
    extra=_RESULTS_EXTRA,
)
def results(job_id: str) -> Response:
    """Streams the unbroken run of finished rows, in input order.

    The body is not one JSON value, so read it as text or as a stream. The schema ResultRow has its columns.
    """
    asked, store = read_query(ResultsQuery), context().store
    with ExitStack() as stack:
        stack.enter_context(context().capacity.downloads.turn(g.caller.sharing_as))
        found = store.get(g.caller.owner, job_id)
        response = Response(
            _logged(store.results(found, asked.format, asked.offset)), mimetype=_MEDIA_TYPES[asked.format]
        )
        response.headers[COMPLETE_HEADER] = str(found.state == "done").lower()
        response.headers[ROWS_HEADER] = str(max(found.ready_rows - asked.offset, 0))
        response.headers["Content-Disposition"] = f'attachment; filename="caddie-{found.id}.{asked.format}"'
        response.call_on_close(stack.pop_all().close)
        return response


def _logged(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """A download's request is logged when it starts, and so says nothing of how it ends."""
    request_log = log.bind(**structlog.contextvars.get_contextvars())

    def stream() -> Iterator[bytes]:
        try:
            yield from pieces
        except GeneratorExit:
            request_log.warning("download broke off", cause="The peer left, or stopped reading.")
            raise
        except (JobError, RedisError) as error:
            request_log.warning("download broke off", cause=str(error))
            raise ConnectionAbortedError from error

    return stream()


def _change(job_id: str, action: str) -> None:
    with _turn():
        context().store.change(g.caller.owner, job_id, action)


@route("POST", "/v1/jobs/{job_id}/cancel", scope="all", reply=replies.JOB, errors=(409,))
def cancel(job_id: str) -> JobJson:
    """Stops a job, and keeps what is done."""
    _change(job_id, "cancel")
    return job(job_id)


@route("POST", "/v1/jobs/{job_id}/resume", scope="all", reply=replies.JOB, errors=(409, 507))
def resume(job_id: str) -> JobJson:
    """Goes on with a cancelled or failed job."""
    _change(job_id, "resume")
    return job(job_id)


@route("DELETE", "/v1/jobs/{job_id}", scope="all", status=204)
def delete(job_id: str) -> Response:
    """Removes a job and its results."""
    _change(job_id, "delete")
    return Response(status=204)


@route("GET", "/v1/status", scope="all", reply=replies.STATUS)
def status() -> Json:
    """Workers, queue and throughput."""
    with _turn():
        return dict(to_json(replies.Status(__version__, INSTRUCTION_SET, read_fleet(context().store.ledger))))


@route("GET", "/v1/history", scope="all", reply=replies.HISTORY)
def history() -> Json:
    """The last hour's throughput, hint latency and queue."""
    with _turn():
        context().history.report()  # It also notes the queue, which no worker may be there to do.
        return dict(to_json(read_history(context().store.ledger)))


@route("GET", "/v1/workers", scope="all", reply=replies.WORKERS)
def workers() -> Json:
    """Each live worker, and how fast it is."""
    with _turn():
        return {"workers": to_json(read_workers(context().store.ledger))}
