"""The private broker and the data folder, against the real nats-server."""

import asyncio
import os
import signal
import socket
import stat
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
import uvloop
from structlog.testing import capture_logs

import nats
from midgard_services.infra.bus import BusError, connection
from midgard_services.infra.nats_server import (
    BrokerError,
    DataFolder,
    PrivateBroker,
    broker_url,
    datafolder,
    running_url,
    serverlock,
)
from tests.support.processes import freeze

# An owner that gets kill -9: when its server is ready, or the moment that it has spawned it.
DOOMED_OWNER = """
import asyncio, os, pathlib, sys
from midgard_services.infra.nats_server import DataFolder, PrivateBroker

async def die(broker):
    print(broker.pid, file=sys.stderr, flush=True)
    os.kill(os.getpid(), 9)

async def main(folder, moment):
    if moment == "spawned":
        PrivateBroker._listening_port = die
    with folder.lock():
        async with PrivateBroker(folder.broker) as broker:
            await die(broker)

asyncio.run(main(DataFolder(pathlib.Path(sys.argv[1])), sys.argv[2]))
"""


@pytest.fixture
def folder(tmp_path):
    return DataFolder(tmp_path / 'Miðgarðr\'s "data" $HOME [1] \\n')


@asynccontextmanager
async def jetstream(url):
    async with await nats.connect(url, allow_reconnect=False) as client:
        yield client.jetstream()


async def store(url, message):
    async with jetstream(url) as js:
        await js.add_stream(name="saga", subjects=["saga"])
        await js.publish("saga", message)


async def stored(url):
    async with jetstream(url) as js:
        return (await js.get_last_msg("saga", "saga")).data


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 (nothing signals a change in another process)
            await asyncio.sleep(0.005)


@contextmanager
def left_over_server(folder, moment):
    owner = subprocess.run(
        [sys.executable, "-c", DOOMED_OWNER, folder.path, moment], capture_output=True
    )
    assert owner.returncode == -signal.SIGKILL, owner.stderr
    pid = int(owner.stderr)
    try:
        yield pid
    except BaseException:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        raise


async def test_the_fixture_gives_an_empty_jetstream(nats_url):
    async with jetstream(nats_url) as js:
        assert await js.streams_info() == []


def test_the_fixture_serves_sync_tests(nats_url):
    asyncio.run(store(nats_url, b"Odin"))
    assert asyncio.run(stored(nats_url)) == b"Odin"


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def test_a_killed_server_comes_back_at_the_same_url_with_its_data(folder, run):
    async def scenario():
        async with PrivateBroker(folder.broker) as broker:
            url, pid = broker.url, broker.pid
            await store(url, b"Baldr")
            os.kill(pid, signal.SIGKILL)
            await until(lambda: broker.pid != pid and running_url(folder.broker))
            assert running_url(folder.broker) == broker.url == url
            assert await stored(url) == b"Baldr"

    run(scenario())


async def test_a_restart_is_tried_until_the_port_is_free(folder):
    async with PrivateBroker(folder.broker) as broker:
        url = broker.url
        with capture_logs() as lines:
            os.kill(broker.pid, signal.SIGKILL)
            await until(lambda: lines)
            with socket.create_server(("127.0.0.1", urlsplit(url).port)):
                await until(lambda: any("in use" in line.get("cause", "") for line in lines))
        await until(lambda: running_url(folder.broker))
        assert running_url(folder.broker) == url


async def test_leaving_the_block_stops_the_server_cleanly(folder):
    assert running_url(folder.broker) is None
    async with PrivateBroker(folder.broker) as broker:
        assert os.getsid(broker.pid) == broker.pid
    assert running_url(folder.broker) is None
    assert "Server Exiting" in (folder.broker / "nats.log").read_text()
    with pytest.raises(ProcessLookupError):
        os.kill(broker.pid, 0)


@pytest.mark.parametrize("moment", ["ready", "spawned"])
async def test_a_left_over_server_is_stopped_before_a_new_one_starts(folder, moment):
    with left_over_server(folder, moment) as old_pid:
        assert serverlock.server_is_running(folder.broker)
        if moment == "ready":
            await store(running_url(folder.broker), b"Hel")
        with folder.lock():
            async with PrivateBroker(folder.broker) as broker:
                log = (folder.broker / "nats.log").read_text()
                assert f"[{old_pid}]" not in log[log.index(f"[{broker.pid}]") :]
                if moment == "ready":
                    assert "Server Exiting" in log
                    assert await stored(broker.url) == b"Hel"
        assert not serverlock.server_is_running(folder.broker)


async def test_a_left_over_server_that_hangs_is_killed(folder, monkeypatch):
    monkeypatch.setattr(serverlock, "STOP_SECONDS", 0.5)
    with left_over_server(folder, "ready") as old_pid, capture_logs() as lines:
        freeze(old_pid)
        async with PrivateBroker(folder.broker):
            assert [line["signal"] for line in lines if "signal" in line] == ["SIGTERM", "SIGKILL"]


async def test_a_process_that_reuses_the_pid_is_left_alone(folder):
    bystander = await asyncio.create_subprocess_exec("cat", stdin=subprocess.PIPE)
    folder.broker.mkdir(parents=True)
    (folder.broker / "nats.pid").write_text(str(bystander.pid))
    async with PrivateBroker(folder.broker):
        bystander.stdin.close()
        assert await bystander.wait() == 0


async def test_a_second_owner_is_refused_and_disturbs_nothing(folder):
    async with PrivateBroker(folder.broker) as broker:
        with pytest.raises(BrokerError, match=f"in use by process {os.getpid()}"):
            async with PrivateBroker(folder.broker):
                pass
        assert running_url(folder.broker) == broker.url


async def test_the_password_is_only_in_private_files(folder):
    folder.broker.mkdir(parents=True, mode=0o755)
    with capture_logs() as lines:
        async with PrivateBroker(folder.broker) as broker:
            await store(broker.url, b"Loki")
            password = urlsplit(broker.url).password
            modes = {
                path.name: stat.S_IMODE(path.stat().st_mode)
                for path in folder.broker.rglob("*")
                if path.is_file() and password.encode() in path.read_bytes()
            }
    assert modes == {"nats.conf": 0o600, "url": 0o600}
    assert stat.S_IMODE(folder.broker.stat().st_mode) == 0o700
    assert lines
    assert password not in repr(lines)


@pytest.mark.parametrize("credentials", ["midgard:wrong@", ""])
async def test_a_client_without_the_password_is_refused(folder, credentials, monkeypatch):
    monkeypatch.setattr(connection, "CONNECT_TIMEOUT_S", 1.5)
    async with PrivateBroker(folder.broker) as broker, AsyncExitStack() as stack:
        url = f"nats://{credentials}127.0.0.1:{urlsplit(broker.url).port}"
        with pytest.raises(BusError, match="Authorization Violation"):
            await stack.enter_async_context(connection.connect(url, "test"))


async def test_a_reset_does_not_hide_why_the_broker_refused(monkeypatch):
    async def be_refused_and_then_reset(client, error_cb, **options):
        await error_cb(nats.errors.Error("Authorization Violation"))
        await error_cb(ConnectionResetError())
        raise TimeoutError

    monkeypatch.setattr(nats.NATS, "connect", be_refused_and_then_reset)
    with pytest.raises(BusError, match="Authorization Violation"):
        await AsyncExitStack().enter_async_context(connection.connect("nats://127.0.0.1", "test"))


async def test_connecting_gives_up_even_if_the_client_swallows_a_cancellation(monkeypatch):
    async def retry_for_ever(client, **options):
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        await asyncio.Future()

    monkeypatch.setattr(nats.NATS, "connect", retry_for_ever)
    monkeypatch.setattr(connection, "CONNECT_TIMEOUT_S", 0.01)
    with pytest.raises(BusError, match="Cannot connect to NATS: no answer"):
        await AsyncExitStack().enter_async_context(connection.connect("nats://127.0.0.1", "test"))


async def test_a_server_that_cannot_start_says_why(folder):
    folder.broker.mkdir(parents=True)
    (folder.broker / "store").touch()
    with pytest.raises(BrokerError, match=r"exited with 1.*storage directory"):
        async with PrivateBroker(folder.broker):
            pass


async def test_tools_reach_a_folder_running_or_stopped(folder):
    with folder.lock():
        async with PrivateBroker(folder.broker) as broker, broker_url(folder) as url:
            assert url == broker.url
            await store(url, b"Mimir")
    async with broker_url(folder) as url:
        assert await stored(url) == b"Mimir"
        with pytest.raises(BrokerError, match="in use"), folder.lock():
            pass
    assert running_url(folder.broker) is None


async def test_tools_give_up_on_a_folder_that_is_held_without_a_broker(folder, monkeypatch):
    monkeypatch.setattr(datafolder, "HANDOVER_SECONDS", 0.1)
    async with PrivateBroker(folder.broker):
        pass
    with folder.lock(), pytest.raises(BrokerError, match="in use"):
        async with broker_url(folder):
            pass
