"""A reverse proxy, as an operator would put before Caddie."""

import re
import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.services import free_port

PREFIX = "/caddie"


class _Handler(BaseHTTPRequestHandler):
    def forward(self):
        gateway, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not re.match(rf"{PREFIX}([/?]|$)", self.path):
            gateway.strays.append(self.path)
            return self.send_error(404)
        if gateway.fault == "502":
            return self.send_error(502)
        if gateway.fault == "hang":
            return gateway.closing.wait()
        upstream = HTTPConnection("127.0.0.1", gateway.target)
        upstream.request(self.command, re.sub(rf"^{PREFIX}/?", "/", self.path), body, dict(self.headers))
        reply = upstream.getresponse()
        content = reply.read()
        upstream.close()
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "transfer-encoding"):
                self.send_header(name, value)
        is_cut = gateway.fault == "cut posts" and self.command == "POST"
        with suppress(ConnectionError):  # the browser may have dropped its request
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if is_cut else content)
        return None

    do_GET = do_POST = do_DELETE = forward  # noqa: N815

    def log_message(self, *_):
        pass


class Gateway(ThreadingHTTPServer):
    """Mounts a server at /caddie/, and lists in `strays` the requests for anything else.

    Its `fault` is None, "502", "hang", or "cut posts" for replies that break off halfway.
    """

    request_queue_size = 64

    def __init__(self, target_port):
        super().__init__(("127.0.0.1", free_port()), _Handler)
        self.target, self.url = target_port, f"http://127.0.0.1:{self.server_port}{PREFIX}"
        self.fault, self.strays, self.closing = None, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
