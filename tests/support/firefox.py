"""Firefox, through geckodriver. Playwright drives only its own build of it."""

import httpx

from tests.support.services import Process, eventually, free_port, need


class Firefox:
    def __init__(self, fleet, downloads):
        browser, port = need("firefox-esr", "firefox"), free_port()
        command = [need("geckodriver"), "--port", port, "--websocket-port", free_port(), "--profile-root", fleet.folder]
        fleet.add(Process, "geckodriver", command, HOME=fleet.folder)
        self._driver = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)
        eventually(lambda: self._driver.get("/status").is_success)
        preferences = {
            "browser.download.folderList": 2,  # the folder below
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            # Each process more costs a second to start.
            "dom.ipc.processPrelaunch.enabled": False,
            "fission.autostart": False,
        }
        options = {"binary": browser, "args": ["-headless"], "prefs": preferences}
        capabilities = {"moz:firefoxOptions": options, "timeouts": {"implicit": 60_000}}
        session = self._call("/session", capabilities={"alwaysMatch": capabilities})
        self._driver.base_url = self._driver.base_url.join(f"/session/{session['sessionId']}")

    def _call(self, path, **fields):
        reply = self._driver.post(path, json=fields)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self._call("/url", url=url)

    def reload(self):
        self._call("/refresh")

    def click(self, selector):
        (element,) = self._call("/element", using="css selector", value=selector).values()
        self._call(f"/element/{element}/click")

    def wait_for_text(self, selector, words):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        eventually(lambda: words in self._call("/execute/sync", script=script, args=[selector]))
