"""Keeps child processes running, and leaves none behind."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import structlog

from caddie.worker.processes import end_with_parent

_STOP_SECONDS = 15
_LONGEST_PAUSE_SECONDS = 5
_TICK_SECONDS = 0.05

log = structlog.get_logger(__name__)


def _end_with_supervisor(pid: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # until exec, the supervisor's own handler would swallow it
    end_with_parent(pid, signal.SIGTERM)


class Part:
    def __init__(
        self, name: str, command: list[str], environment: dict[str, str] | None = None, drain_seconds: int = 0
    ) -> None:
        self.name = name
        self._stop_seconds = drain_seconds + _STOP_SECONDS
        self._command = command
        self._environment = os.environ | (environment or {})
        self._process: subprocess.Popen[bytes] | None = None
        self._started = self._due = self._pause = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self._process and (status := self._process.poll()) is not None:
            self._clear_up()
            # A part that keeps dying young is restarted more and more slowly.
            young = now - self._started < 2 * _LONGEST_PAUSE_SECONDS
            self._pause = min(2 * self._pause + 0.2, _LONGEST_PAUSE_SECONDS) if young else 0
            self._due = now + self._pause
            self.report_death(status)
        if not self._process and now >= self._due:
            self._started = now
            self._process = subprocess.Popen(
                self._command,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                # Its own group keeps Ctrl-C from it, so that parts stop in order. It stays in this
                # session, because Linux ignores niceness between sessions.
                process_group=0,
                preexec_fn=partial(_end_with_supervisor, os.getpid()),
            )

    def report_death(self, status: int) -> None:
        log.warning("part died, and will be restarted", part=self.name, status=status)

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(self._stop_seconds)
            self._clear_up()

    def _clear_up(self) -> None:
        if self._process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None


class Supervisor:
    """Stages start in order and stop in reverse. SIGINT, SIGTERM and SIGHUP end `run_until`."""

    def __init__(self) -> None:
        self._stages: list[list[Part]] = []
        self.stopping = False
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, lambda *_: setattr(self, "stopping", True))

    def add_stage(self, parts: list[Part]) -> None:
        self._stages.append(parts)

    def run_until(self, condition: Callable[[], bool], seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while not self.stopping and time.monotonic() < deadline:
            for stage in self._stages:
                for part in stage:
                    part.keep_running()
            time.sleep(_TICK_SECONDS)
            if condition():
                return

    def stop(self) -> None:
        for stage in reversed(self._stages):
            for part in stage:
                part.ask_to_stop()
            for part in stage:
                part.stop()
