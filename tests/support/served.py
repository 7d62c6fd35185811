"""The real `midgard` command as a process, and players who use it over HTTP.

with Served(tmp_path) as server:
    astrid = server.player("Astrid")
    astrid.send("upgrade_building", village=astrid.village, building="farm")
    server.operator.send("advance_clock", ms=HOUR_MS)
    assert astrid.view(f"/villages/{astrid.village}")["buildings"]["farm"][0] == 1
"""

import json
import os
import signal
import subprocess
import threading
import time
from contextlib import suppress

import httpx

from tests.support.command_line import MIDGARD, environment

OPERATOR_TOKEN = "operator-token-for-tests"
PASSWORD = "a long enough password"
WAIT_S = 90


class Process:
    """A long-running command. `logged` has its log lines, and its children's."""

    def __init__(self, *arguments, **variables):
        self.logged = []
        self._news = threading.Condition()
        self._ended = False
        self.process = subprocess.Popen(
            [*MIDGARD, *map(str, arguments)],
            env=environment(**{"MIDGARD_OPERATOR_TOKEN": OPERATOR_TOKEN} | variables),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        threading.Thread(target=self._listen, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """SIGTERM, and the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(WAIT_S)
        finally:
            self.process.kill()

    def entries(self, event, **fields):
        wanted = {"event": event, **fields}.items()
        return [entry for entry in self.logged if wanted <= entry.items()]

    def wait_for(self, event, count=1, **fields):
        """The `count`-th log line of this kind."""
        with self._news:
            self._news.wait_for(
                lambda: self._ended or len(self.entries(event, **fields)) >= count, WAIT_S
            )
        found = self.entries(event, **fields)
        assert len(found) >= count, f"no {event} in {self.logged[-20:]}"
        return found[count - 1]

    def _listen(self):
        with self.process.stderr as lines:
            for line in lines:
                try:
                    entry = dict(json.loads(line))
                except (ValueError, TypeError):
                    entry = {"event": "text", "text": line}
                with self._news:
                    self.logged.append(entry)
                    self._news.notify_all()
        with self._news:
            self._ended = True
            self._news.notify_all()


class Site:
    """A gateway's address. `position` is the latest that any of its users has heard of."""

    def __init__(self, address, world="main"):
        self.address = address
        self.world = f"/v1/worlds/{world}"
        self.http = httpx.Client(base_url=address, timeout=WAIT_S, trust_env=False)
        self.position = 0
        self.operator = User(self, OPERATOR_TOKEN)
        self.public = User(self, None)

    def account(self, name):
        answer = self.http.post("/v1/accounts", json={"name": name, "password": PASSWORD})
        assert answer.is_success, answer.text
        return User(self, answer.json()["token"], answer.json()["id"])

    def player(self, name):
        """A new account that has joined. Its first village is `village`."""
        user = self.account(name)
        user.send("join_world")
        user.village = user.view("/me")["villages"][0]["id"]
        return user

    def grant_village(self, user, x, y):
        """The id of a new village, which has no shield."""
        self.operator.send("grant_village", player=user.id, x=x, y=y)
        return next(v["id"] for v in user.view("/me")["villages"] if (v["x"], v["y"]) == (x, y))

    def empty_cells(self, x, y, radius=3):
        cells = self.public.view("/map", x=x, y=y, radius=radius)["cells"]
        return [(cell["x"], cell["y"]) for cell in cells if cell["kind"] == "empty"]


class User:
    def __init__(self, site, token, account_id=0):
        self.site = site
        self.token = token
        self.id = account_id
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def post(self, body, key=None, path="/commands"):
        """The HTTP response to a command or a list."""
        headers = self.headers | ({"Idempotency-Key": key} if key else {})
        response = self.site.http.post(self.site.world + path, json=body, headers=headers)
        outcomes = response.json()
        for outcome in outcomes if isinstance(outcomes, list) else [outcomes]:
            self.site.position = max(self.site.position, outcome.get("position", 0))
        return response

    def send(self, type_, **fields):
        """The receipt of a command that must be accepted."""
        command, deadline = {"type": type_, **fields}, time.monotonic() + WAIT_S
        response = self.post(command)
        # The server waits only so long for an outcome. The same key goes on waiting for it.
        while response.status_code == 202 and time.monotonic() < deadline:
            response = self.post(command, key=response.headers["Idempotency-Key"])
        assert response.status_code == 200, response.text
        return response.json()

    def get(self, path, **query):
        """The HTTP response of a view that shows all commands so far."""
        query = {"min_position": self.site.position, **query}
        return self.site.http.get(self.site.world + path, params=query, headers=self.headers)

    def view(self, path, **query):
        deadline = time.monotonic() + WAIT_S
        response = self.get(path, **query)
        while is_behind(response) and time.monotonic() < deadline:
            response = self.get(path, **query)
        assert response.status_code == 200, response.text
        return response.json()


def is_behind(response):
    """Whether the server has stopped waiting for the position that a view must show."""
    return response.status_code == 503 and "short of `min_position`" in response.text


class Served(Process, Site):
    """`midgard serve` on a free port, ready: seed 1, a manual clock, and no rate limit.

    `options` come last, so they overrule these.
    """

    def __init__(self, data, *options, rate_limit=False, **variables):
        self.data = data
        usual = ["--port", 0, "--seed", 1, "--clock", "manual"]
        usual += [] if rate_limit else ["--no-rate-limit"]
        Process.__init__(self, "serve", "--data", data, *usual, *options, **variables)
        try:
            Site.__init__(self, self.wait_for("ready")["address"])
        except BaseException:
            self.stop()
            raise

    def __exit__(self, *_):
        self.http.close()
        self.stop()

    def pid_of(self, service):
        if service == "broker":
            return self.entries("broker started")[-1]["pid"]
        return self.entries("service_started", service=service)[-1]["pid"]

    def kill(self, *, broker):
        """kill -9 of the server and its services, and of its broker if asked."""
        services = {entry["service"] for entry in self.entries("service_started")}
        pids = [self.pid_of(name) for name in (*services, *(["broker"] if broker else []))]
        self.process.kill()
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()
