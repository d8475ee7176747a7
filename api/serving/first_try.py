"""A small request for a quick route is first tried on the event loop's own thread.

Handing it to another thread and back costs as much as a cached hint does. But nothing may wait on the loop. So code
that is about to wait calls `leave_loop`, and the request then starts again on a thread, with the same environment.
"""

from collections.abc import Callable

from flask import request

ON_LOOP = "caddie.on_loop"  # In a request's environment, whether this is its first try.
WHOLE_BODY = "caddie.whole_body"  # Its body, if it had a first try. That is quicker than reading a stream.


class NeedsThread(BaseException):
    """It is no Exception, so Flask passes it on, and neither answers nor logs the request."""


def is_on_loop() -> bool:
    return bool(request.environ.get(ON_LOOP))


def leave_loop() -> None:
    if is_on_loop():
        raise NeedsThread


def once(name: str, action: Callable[[], object]) -> None:
    """What a request has done in its first try, such as being counted, it must not do again in its second."""
    environ, key = request.environ, f"caddie.done.{name}"
    if key not in environ:
        action()
        environ[key] = True
