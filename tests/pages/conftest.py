import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from tests.support.app import App
from tests.support.gateway import Gateway
from tests.support.services import PATIENCE, free_port, need

expect.set_options(timeout=1000 * PATIENCE)

# So a page deals the same random cards in every run.
SEEDED_RANDOM = "{ let state = 123456789; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647; }"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # The shell has no windows or toolbars, which cost the whole browser a second for each test.
        program = need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def new_page(browser, request):
    """Each is another user's. A test fails if a script does, or if a page crashes or reaches beyond its server."""
    workers, faults = "allow" if request.node.get_closest_marker("service_worker") else "block", []

    def close_crashed(page):
        """Playwright would wait for ever on a DevTools command that the page had not answered."""
        faults.append(f"{page.url} crashed")
        page.close()

    def open_page(**options):
        context = browser.new_context(service_workers=workers, reduced_motion="reduce", **options)
        context.set_default_timeout(1000 * PATIENCE)
        context.add_init_script(SEEDED_RANDOM)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        context.on("page", lambda page: page.on("crash", close_crashed))
        return context.new_page()

    yield open_page
    for each in browser.contexts:
        each.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def gateway(server, page):
    started = Gateway(server.port)
    yield started
    page.context.close()
    started.close()
    assert started.strays == []


@pytest.fixture
def own_api():
    """Makes an `App` that the browser can reach, for a page that needs other settings or jobs than `server` has."""
    with ExitStack() as stack:

        def listening(redis_url="", **settings):
            api = App(redis_url, **settings)
            server = make_server("127.0.0.1", free_port(), api._flask, threaded=True)
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            stack.callback(server.shutdown)
            api.url = f"http://127.0.0.1:{server.port}"
            return api

        yield listening
