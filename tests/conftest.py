import queue
import threading

import pytest
from hypothesis import HealthCheck, settings

from caddie.solver.engines import builds, scoring
from caddie.solver.engines.columns import estimating
from caddie.solver.engines.common import cpu
from tests.support.services import Fleet

settings.register_profile("caddie", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.load_profile("caddie")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"fleet", "server"}.intersection(item.fixturenames):
            item.add_marker("processes")


@pytest.fixture(params=cpu.instruction_sets())
def kernel(request, monkeypatch):
    """Runs a test on each build of the kernels that this machine can run."""
    monkeypatch.setattr(builds, "INSTRUCTION_SET", request.param)
    monkeypatch.setattr(scoring, "_per_thread", threading.local())
    monkeypatch.setattr(estimating, "_idle", queue.SimpleQueue())


@pytest.fixture
def fleet(tmp_path):
    started = Fleet(tmp_path)
    yield started
    started.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One `caddie serve`, for tests that do it no harm."""
    started = Fleet(tmp_path_factory.mktemp("server"))
    try:
        yield started.serve("--workers", 2).ready("/readyz/jobs")
    finally:
        started.stop()
