"""Runs a WSGI application under an ASGI server.

WSGI servers and the usual adapters let a slow peer hold a thread, or take a broken connection for the end of a body.
Here a small body is whole before it gets a thread, a large one raises if it breaks off, and a download takes a thread
only to make its next piece. The quickest requests take no thread at all (first_try.py).
"""

import asyncio
import contextvars
import io
import sys
import threading
from collections.abc import Awaitable, Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from wsgiref.types import WSGIApplication

import structlog
from werkzeug.exceptions import ClientDisconnected

from .first_try import ON_LOOP, WHOLE_BODY, NeedsThread

CLIENT_LEFT = "caddie.client_left"  # In a request's environment, an Event that is set when its peer has gone.
IS_DRAINING = "caddie.is_draining"  # There too, whether the server has been told to stop.

_QUICK_SECONDS = 0.1  # The peer of a quicker request than this is not watched, as that costs more than it could save.
_QUICK_BYTES = 8192  # A longer request may be slow to read.

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
SendWhole = Callable[[Message, bytes], Awaitable[None]]  # protocol.py adds this to ASGI.
Reply = tuple[Message, bytes | Iterable[bytes]]

log = structlog.get_logger(__name__)


class _Body(io.RawIOBase):
    def __init__(self, receive: Receive) -> None:
        self._receive, self._loop = receive, asyncio.get_running_loop()
        self._ready = bytearray()
        self.has_more = True

    async def wait_for(self, size: int) -> None:
        while self.has_more and len(self._ready) < size:
            message = await self._receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnected("The body broke off, so nothing was done.")
            self._ready += message["body"]
            self.has_more = message["more_body"]

    def peek(self, most: int) -> bytes | None:
        """All of it, if it has come and is no longer than that."""
        return None if self.has_more or len(self._ready) > most else bytes(self._ready)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        if self.has_more and not self._ready:
            asyncio.run_coroutine_threadsafe(self.wait_for(1), self._loop).result()
        size = min(len(buffer), len(self._ready))
        buffer[:size] = self._ready[:size]
        del self._ready[:size]
        return size


def _environ(scope: Message, body: _Body) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "REMOTE_ADDR": (scope["client"] or [""])[0],
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        IS_DRAINING: scope["state"]["is_draining"],
    }
    for name, value in scope["headers"]:
        if b"_" not in name:  # or X_Forwarded_For, which a proxy lets through, would pass for the proxy's own
            key = name.decode().upper().replace("-", "_")
            key = key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
            environ[key] = f"{environ[key]},{value.decode('latin-1')}" if key in environ else value.decode("latin-1")
    if "HTTP_TRANSFER_ENCODING" in environ:
        environ.pop("CONTENT_LENGTH", None)
        environ["wsgi.input_terminated"] = True
    return environ


def _close(pieces: Iterable[bytes]) -> None:
    if hasattr(pieces, "close"):
        pieces.close()


async def _peer_leaves(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class Bridge:
    def __init__(self, app: WSGIApplication, threads: int, small_body: int, quick_paths: Collection[str]) -> None:
        self._app, self._small_body, self._quick_paths = app, small_body, quick_paths
        self._requests = ThreadPoolExecutor(threads, "request")
        self._downloads = ThreadPoolExecutor(2, "download")  # making rows holds the GIL, so more would gain nothing

    async def __call__(self, scope: Message, receive: Receive, send: Send, *, send_whole: SendWhole) -> None:
        body = _Body(receive)
        environ = _environ(scope, body)
        try:
            # One that is declared large goes straight in, so that it can be refused before it is sent.
            if int(environ.get("CONTENT_LENGTH", 0)) <= self._small_body:
                await body.wait_for(self._small_body + 1)
        except ClientDisconnected:
            log.warning("request broke off", peer=environ["REMOTE_ADDR"])
            return
        start, pieces = self._answer_at_once(environ, body) or await self._answer_while_watching(environ, body, receive)
        if isinstance(pieces, bytes):
            await send_whole(start, pieces)
            return
        try:
            await send(start)
            await self._stream(pieces, receive, send)
            await send({"type": "http.response.body"})
        finally:
            _close(pieces)

    def _answer_at_once(self, environ: dict[str, Any], body: _Body) -> Reply | None:
        whole = body.peek(_QUICK_BYTES - len(environ["QUERY_STRING"]))
        if whole is None or environ["PATH_INFO"] not in self._quick_paths:
            return None
        environ.update({ON_LOOP: True, WHOLE_BODY: whole})
        try:
            return contextvars.Context().run(self._answer, environ)  # What it binds must not reach the loop's logs.
        except NeedsThread:
            environ[ON_LOOP] = False
            return None

    async def _answer_while_watching(self, environ: dict[str, Any], body: _Body, receive: Receive) -> Reply:
        left = environ[CLIENT_LEFT] = threading.Event()
        watchers: list[asyncio.Task[None]] = []

        async def watch() -> None:
            await _peer_leaves(receive)
            left.set()

        def start_watching() -> None:
            if not body.has_more:  # Otherwise the application is the one that reads from the peer.
                watchers.append(asyncio.create_task(watch()))

        timer = asyncio.get_running_loop().call_later(_QUICK_SECONDS, start_watching)
        try:
            return await asyncio.wrap_future(self._requests.submit(self._answer, environ))
        finally:
            timer.cancel()
            for watcher in watchers:
                watcher.cancel()

    def _answer(self, environ: dict[str, Any]) -> Reply:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.encode("latin-1"), value.encode("latin-1"))
                for name, value in headers
                if name != "Date"  # Uvicorn dates every reply, and Werkzeug also dates a file.
            ]

        # Flask calls `start_response` before it returns, and never writes through its result.
        pieces = self._app(environ, start_response)  # type: ignore[arg-type]
        if not any(name == b"Content-Length" for name, _ in start["headers"]):
            return start, pieces
        try:
            return start, b"".join(pieces)
        finally:
            _close(pieces)

    async def _stream(self, pieces: Iterable[bytes], receive: Receive, send: Send) -> None:
        left, rest = asyncio.create_task(_peer_leaves(receive)), iter(pieces)
        try:
            while not left.done():
                if (piece := await asyncio.wrap_future(self._downloads.submit(next, rest, None))) is None:
                    break
                await send({"type": "http.response.body", "body": piece, "more_body": True})
        finally:
            left.cancel()
