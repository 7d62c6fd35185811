"""The machine's own Firefox, driven over WebDriver BiDi.

Playwright needs a build of its own, or commands that Firefox ESR does not have yet.
"""

import json
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.browser import WAIT_MS, program

_FIND = """(selector, text) => new Promise((resolve) => {
    const isWanted = (each) => each.textContent.includes(text) && each.checkVisibility();
    const look = () => {
        const found = [...document.querySelectorAll(selector)].find(isWanted);
        found?.scrollIntoView({ block: "center" });
        const box = found?.getBoundingClientRect();
        const top = box && document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
        if (found?.contains(top)) resolve(found);
        else setTimeout(look, 50);
    };
    look();
})"""


@contextmanager
def firefox(profile):
    # With no names to look up, it cannot call home. The test's server has a numeric address.
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [program("firefox-esr", "firefox"), "--headless", "--profile", profile]
    command += ["--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None) as socket:
                yield Window(socket)
        finally:
            process.terminate()


class Window:
    """`errors` has the page's uncaught errors, and those that it has logged."""

    def __init__(self, socket):
        self._socket = socket
        self.errors = []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        self._context = self._call("browsingContext.create", type="tab")["context"]

    def go(self, url):
        self._call("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def find(self, selector, text=""):
        """Waits for an element that has this text, and that nothing covers."""
        return self._call(
            "script.callFunction",
            functionDeclaration=_FIND,
            arguments=[{"type": "string", "value": each} for each in (selector, text)],
            target={"context": self._context},
            awaitPromise=True,
        )["result"]

    def click(self, selector, text=""):
        element = {"sharedId": self.find(selector, text)["sharedId"]}
        move = {"type": "pointerMove", "x": 0, "y": 0}
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform(
            "pointer", [move | {"origin": {"type": "element", "element": element}}, *presses]
        )

    def type(self, selector, text):
        self.click(selector)
        strokes = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform("key", strokes)

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._call("input.performActions", context=self._context, actions=[source])

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(WAIT_MS / 1_000)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]
