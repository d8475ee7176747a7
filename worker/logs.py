"""One JSON object a line on stderr, for Caddie and its libraries alike."""

import logging
import os
import re
import sys
from contextlib import suppress
from urllib.parse import parse_qs, unquote, urlsplit

import structlog

from .settings import Settings


class _Stderr:
    """Caddie's own lines skip the logging module, which costs more than a cached hint. No lock is held, so a process
    that is forked meanwhile cannot inherit one."""

    def write(self, line: str) -> None:
        with suppress(OSError):  # A log that is full or closed must not fail a request.
            os.write(2, f"{line}\n".encode())

    debug = info = warning = error = critical = write


def _redis_passwords(settings: Settings) -> list[str]:
    url = urlsplit(settings.redis_address)
    return [url.password or "", unquote(url.password or ""), *parse_qs(url.query).get("password", [])]


def configure_logging(settings: Settings, secrets: tuple[str, ...] = ()) -> None:
    """Whatever a library or a request puts in a message, no secret reaches the log."""
    hidden = sorted(filter(None, [*secrets, *_redis_passwords(settings)]), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, hidden)))

    def redact(_logger: object, _level: str, event: structlog.typing.EventDict) -> structlog.typing.EventDict:
        return {key: pattern.sub("***", value) if isinstance(value, str) else value for key, value in event.items()}

    describe: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        structlog.processors.format_exc_info,
    ]
    render: list[structlog.typing.Processor] = [*([redact] if hidden else []), structlog.processors.JSONRenderer()]
    structlog.configure(
        processors=[*describe, *render],
        wrapper_class=structlog.make_filtering_bound_logger(settings.log_level),
        logger_factory=lambda *_: _Stderr(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=describe,
            processors=[structlog.stdlib.ProcessorFormatter.remove_processors_meta, *render],
        )
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
