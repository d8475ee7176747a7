"""A client for Caddie's HTTP API. Every call is safe to repeat, and is repeated when the fault may pass.

    with Client("http://127.0.0.1:8000") as caddie:
        job = caddie.wait(caddie.submit(range={"first": "1", "count": 1000})["id"])
        rows = list(caddie.results(job["id"]))

Requests take the API's fields as keywords, and replies are its JSON.
"""

import json
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import IO, Any, Literal, Self
from urllib.parse import quote

import httpx
import tenacity

from caddie.solver.errors import printable

from .errors import CommandError

__all__ = ["Client", "ServerError"]

Json = dict[str, Any]
Question = Literal["solve", "hint", "verify", "review", "explore", "rate", "simulate", "calibrate", "position"]

_PASSING_STATUSES = (429, 502, 503, 504)
_KEY_ADVICE = "This server needs a valid key. On the command line, give --key or set CADDIE_API_KEY."
_FINAL_STATES = ("done", "cancelled", "failed")


class ServerError(CommandError):
    """The server refused, or could not be reached (`status` is then None)."""

    def __init__(self, status: int | None, code: str, detail: str, field: str | None = None) -> None:
        super().__init__(printable(f"{field}: {detail}" if field else detail))
        self.status, self.code, self.detail, self.field = status, code, detail, field
        self.exit_status = 2 if status in (400, 404, 413, 422) else 1
        self._retry_after = 0.0


def _refusal(response: httpx.Response) -> ServerError:
    try:
        problem = json.loads(response.read())
        detail = _KEY_ADVICE if problem["code"] == "key_required" else problem["detail"]
        error = ServerError(response.status_code, problem["code"], detail, problem.get("field"))
    except (ValueError, KeyError, TypeError):  # a proxy, or not Caddie at all
        detail = f"The server answered {response.status_code} for {response.url.path}, and not as Caddie does."
        error = ServerError(response.status_code, "unexpected_reply", detail)
    wait = response.headers.get("Retry-After", "")
    error._retry_after = float(wait) if wait.isdecimal() else 0.0
    return error


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, ServerError) and (error.status is None or error.status in _PASSING_STATUSES)


def _pause(state: tenacity.RetryCallState) -> float:
    asked_for: float = getattr(state.outcome and state.outcome.exception(), "_retry_after", 0.0)
    return max(asked_for, tenacity.wait_random_exponential(0.1, max=5)(state))


class Client:
    """`patience` is how many seconds a call goes on retrying."""

    def __init__(self, url: str, key: str | None = None, *, patience: float = 60) -> None:
        self.patience = patience
        try:
            self._http = httpx.Client(
                base_url=url if "://" in url else f"http://{url}",
                headers={"Authorization": f"Bearer {key}"} if key else {},
                timeout=httpx.Timeout(300, connect=5),  # a large upload is read before it is answered
            )
        except (httpx.InvalidURL, UnicodeError) as error:
            raise ServerError(None, "invalid_url", f"The server's URL or key cannot be used: {error}") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def ask(self, question: Question, **fields: object) -> Json:
        return self._call("POST", f"/v1/{question}", json=fields)

    def submit(self, *, idempotency_key: str | None = None, **fields: object) -> Json:
        """Starts a job. Retries share an idempotency key, so they never start a second one."""
        return self._call("POST", "/v1/jobs", json=fields, headers=_once(idempotency_key))

    def upload(self, file: IO[bytes], *, idempotency_key: str | None = None, **options: Any) -> Json:
        """Starts a job from a file of deals, which must be seekable."""
        path = getattr(file, "name", None)
        name = Path(path).name.encode(errors="replace").decode() if isinstance(path, str) else "deals"
        return self._call(
            "POST",
            "/v1/jobs",
            params={name: json.dumps(each) if isinstance(each, dict) else each for name, each in options.items()},
            files={"file": (name, file)},
            headers=_once(idempotency_key),
        )

    def job(self, job_id: str) -> Json:
        return self._call("GET", _path(job_id))

    def jobs(self) -> Iterator[Json]:
        """Newest first."""
        page = self._call("GET", "/v1/jobs")
        yield from page["jobs"]
        while page["next_cursor"]:
            page = self._call("GET", "/v1/jobs", params={"cursor": page["next_cursor"]})
            yield from page["jobs"]

    def workers(self) -> list[Json]:
        return list(self._call("GET", "/v1/workers")["workers"])

    def wait(self, job_id: str, on_progress: Callable[[Json], object] | None = None) -> Json:
        """The job, once it is done, cancelled or failed."""
        while (job := self.job(job_id))["state"] not in _FINAL_STATES:
            if on_progress:
                on_progress(job)
            time.sleep(min(max((job["progress"]["eta_seconds"] or 0.4) / 2, 0.05), 1))
        return job

    def cancel(self, job_id: str) -> Json:
        return self._call("POST", _path(job_id, "/cancel"))

    def resume(self, job_id: str) -> Json:
        return self._call("POST", _path(job_id, "/resume"))

    def delete(self, job_id: str) -> None:
        for attempt in self._attempts():
            with attempt:
                try:
                    self._send("DELETE", _path(job_id))
                except ServerError as error:
                    # An earlier attempt may have worked, and only its reply been lost.
                    if error.status != 404 or attempt.retry_state.attempt_number == 1:
                        raise

    def results(self, job_id: str, offset: int = 0) -> Iterator[Json]:
        """The rows that are finished. A broken stream goes on where it broke."""
        return map(json.loads, self._rows(job_id, "ndjson", offset))

    def download(self, job_id: str, output: IO[bytes], format: str = "csv", offset: int = 0) -> bool:
        """Writes the rows that are finished, and says whether the job has no more."""
        rows = self._rows(job_id, format, offset)
        try:
            while True:
                output.write(next(rows))
        except StopIteration as end:
            return bool(end.value)

    def _rows(self, job_id: str, format: str, offset: int) -> Generator[bytes, None, bool]:
        header_due = format == "csv"
        fruitless = 0
        while True:
            response = self._attempts()(
                self._send,
                "GET",
                _path(job_id, "/results"),
                stream=True,
                params={"format": format, "offset": offset},
            )
            before = offset
            try:
                rows = _whole_rows(response.iter_bytes(), quoted=format == "csv")
                if format == "csv" and (header := next(rows, b"")) and header_due:
                    header_due = False
                    yield header
                for row in rows:
                    offset += 1
                    yield row
                if offset - before == int(response.headers["Caddie-Results-Rows"]):
                    return response.headers["Caddie-Results-Complete"] == "true"
            except httpx.TransportError:
                pass
            finally:
                response.close()
            fruitless = 0 if offset > before else fruitless + 1
            if fruitless > 5:
                raise ServerError(None, "unreachable", f"The results keep breaking off at row {offset}.")

    def _attempts(self) -> tenacity.Retrying:
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            wait=_pause,
            stop=tenacity.stop_before_delay(self.patience),
            reraise=True,
        )

    def _call(self, method: str, path: str, **arguments: Any) -> Json:
        try:
            reply: Json = self._attempts()(self._send, method, path, **arguments).json()
        except ValueError:
            raise ServerError(None, "unexpected_reply", "The server's reply is not Caddie's JSON.") from None
        return reply

    def _send(self, method: str, path: str, *, stream: bool = False, **arguments: Any) -> httpx.Response:
        try:
            response = self._http.send(self._http.build_request(method, path, **arguments), stream=stream)
            if not response.is_success:
                raise _refusal(response)
        except httpx.TransportError as error:
            raise ServerError(None, "unreachable", f"{self._http.base_url} cannot be reached: {error}") from None
        return response


def _path(job_id: str, action: str = "") -> str:
    return f"/v1/jobs/{quote(job_id, safe='')}{action}"


def _once(key: str | None) -> dict[str, str]:
    return {"Idempotency-Key": key or uuid.uuid4().hex}


def _whole_rows(chunks: Iterator[bytes], *, quoted: bool) -> Iterator[bytes]:
    """Never yields a row that was cut short. A quoted CSV cell may hold a line break."""
    rest = row = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            row += line + b"\n"
            if not (quoted and row.count(b'"') % 2):
                yield row
                row = b""
