"""Who may do what on the cluster of deploy/nats, and how clients prove who they are."""

import asyncio
import base64
import json
import os
import subprocess
from contextlib import AsyncExitStack, suppress

import nkeys
import pytest
from structlog.testing import capture_logs

import nats
from midgard_contracts.proofs import proofs_subject
from midgard_contracts.ruleset.files import ruleset_from
from midgard_contracts.wire import commands_subject, orders_subject, records_subject
from midgard_services.commands.process import open_faststream
from midgard_services.game.genesis import creation_order
from midgard_services.infra.bus import BusError, RecordLog, connect
from midgard_services.infra.bus.server_info import ServerInfo, check_version
from midgard_services.infra.nats_server import find_server
from midgard_services.infra.transparency.keys import LOG_KEYS
from midgard_services.infra.transparency.signed_sizes import open_signed_sizes
from midgard_services.lab.chaos.cluster import USERS, Cluster, config_folder, has_leader
from midgard_services.lab.chaos.deployment import until
from midgard_services.lab.chaos.members import HOST, Member, free_ports, running
from midgard_services.server.preparing import prepare_broker
from tests.support.game_kit import bare

LOGS = [f"MIDGARD_{name}_main" for name in ("RECORDS", "ORDERS", "HOLDS")]
RECORDS = records_subject("main")
ADMIN = commands_subject("main", "admin")
FEED_USERS = ("publisher", "subscriber")
SERVICE_USERS = [user for user in USERS if user not in ("owner", "route", *FEED_USERS)]
PROOFS = proofs_subject("main")


@pytest.fixture
def certificate(tmp_path):
    """One that is its own authority, and its key."""
    files = {"CERT": str(tmp_path / "cert.pem"), "KEY": str(tmp_path / "key.pem")}
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    names = ["-addext", f"subjectAltName=IP:{HOST}", "-out", files["CERT"], "-keyout", files["KEY"]]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    return files | {"CA": files["CERT"]}


async def test_over_tls_no_service_can_harm_a_log(tmp_path, certificate, monkeypatch):
    files = {f"MIDGARD_NODE_{name}": json.dumps(path) for name, path in certificate.items()}
    cluster = Cluster(tmp_path, "node-tls.conf", files)
    for name, path in certificate.items():
        monkeypatch.setenv(f"MIDGARD_NATS_{name}", path)
    creation = creation_order(ruleset_from({"extends": "midgard", **bare()}), 1)
    async with running(cluster.nodes), AsyncExitStack() as stack:

        def log_in(user):
            return until(lambda: stack.enter_async_context(connect(cluster.url(user), user)), user)

        async def prepare():
            if formed := await has_leader(owner):
                await prepare_broker(owner, "main", creation, None)
            return formed

        owner = await log_in("owner")
        await until(prepare, "the world")
        buses = {user: await log_in(user) for user in SERVICE_USERS}
        await RecordLog(buses["resolver"], "main").writer()
        # With no fence of its own, this one would be stored wherever it was delivered.
        await owner.streams.append(orders_subject("main"), b"{}")
        before = await state_of(owner)
        assert [messages for _, messages in before[:2]] == [1, 2]

        await asyncio.gather(*(overstep(user, bus) for user, bus in buses.items()))
        assert await state_of(owner) == before
        assert await reads(buses["gateway"], "KV_midgard-accounts")
        assert not await reads(buses["projector"], "KV_midgard-accounts", wait_s=1)
        assert await reads(buses["backup"], "KV_midgard-accounts")
        assert not await reads(buses["backup"], "KV_midgard-tokens", wait_s=1)
        assert await readers_of_keys(buses) == {"projector", "backup"}
        sizes, log = (
            await open_signed_sizes(buses["projector"]),
            RecordLog(buses["projector"], "main"),
        )
        assert await until(lambda: sizes.confirmed_head(log, 1), "a head") == await log.head()
        async with buses["projector"].serve(PROOFS, echo):
            assert await until(lambda: answer_to(buses["gateway"], PROOFS), "proofs") == b"pause"
        async with buses["commands"].serve(ADMIN, echo):
            assert await until(lambda: answer_to(owner, ADMIN), "the admin service") == b"pause"

        async with open_faststream(cluster.url("commands"), "commands") as broker:
            assert await broker.ping(30)
        monkeypatch.delenv("MIDGARD_NATS_CERT")
        monkeypatch.delenv("MIDGARD_NATS_KEY")
        monkeypatch.setattr("midgard_services.infra.bus.connection.CONNECT_TIMEOUT_S", 0.5)
        with pytest.raises(BusError, match="Cannot connect"):
            await stack.enter_async_context(connect(cluster.url("owner"), "no certificate"))


async def state_of(owner):
    streams = [await owner.streams.jetstream.stream_info(name) for name in LOGS]
    others = await owner.streams.jetstream.streams_info()
    return [*((each.config, each.state.last_seq) for each in streams), len(others)]


async def overstep(user, bus):
    client = bus.client
    harms = {f"$JS.API.STREAM.{verb}.{log}": b"" for verb in ("DELETE", "PURGE") for log in LOGS}
    for log in LOGS:
        harms[f"$JS.API.STREAM.MSG.DELETE.{log}"] = b'{"seq":1}'
        harms[f"$JS.API.STREAM.UPDATE.{log}"] = json.dumps({"name": log, "max_msgs": 1}).encode()
    harms["$JS.API.STREAM.CREATE.NEW"] = b'{"name":"NEW"}'
    if user != "resolver":
        harms[RECORDS] = b"junk"
    if user not in ("resolver", "commands", "holds"):
        harms[orders_subject("main")] = b"junk"
    for subject, data in harms.items():
        await client.publish(subject, data, client.new_inbox())
    if user == "client":
        return
    # The broker itself can be asked to send something there.
    for target in {RECORDS, f"$JS.API.STREAM.DELETE.{LOGS[0]}"} & harms.keys():
        await client.publish(f"$JS.API.STREAM.INFO.{LOGS[0]}", b"", target)
        add = bus.streams.jetstream.add_consumer
        await add(LOGS[1], ack_policy="none", deliver_subject=target, timeout=30)
        pulled = await add(LOGS[1], ack_policy="none", timeout=30)
        pull = f"$JS.API.CONSUMER.MSG.NEXT.{LOGS[1]}.{pulled.name}"
        await client.publish(pull, b'{"batch":5,"no_wait":true}', target)
    await bus.streams.jetstream.add_consumer(LOGS[1], ack_policy="none", timeout=30)


async def reads(bus, stream, wait_s=60):
    """A request that is not allowed gets no answer."""
    with suppress(nats.errors.TimeoutError):
        return await bus.client.request(f"$JS.API.STREAM.MSG.GET.{stream}", b'{"seq":1}', wait_s)


async def readers_of_keys(buses):
    waits_s = dict.fromkeys(buses, 1) | {"projector": 60, "backup": 60}
    asking = (reads(bus, f"KV_{LOG_KEYS}", waits_s[user]) for user, bus in buses.items())
    answers = zip(buses, await asyncio.gather(*asking), strict=True)
    return {user for user, answer in answers if answer}


async def echo(request):
    return request


async def answer_to(bus, subject):
    with suppress(BusError):
        return await bus.request(subject, b"pause", 1)


def test_there_is_no_default_password():
    checked = subprocess.run(
        [find_server(), "-t", "--config", config_folder() / "users.conf"],
        env={},
        capture_output=True,
        text=True,
    )
    assert (checked.returncode, "_PASSWORD" in checked.stderr) == (1, True)


async def test_a_credentials_file_logs_both_clients_in(tmp_path, monkeypatch):
    operator, account, user = (Key(role) for role in (112, 0, 160))
    unlimited = dict.fromkeys(("subs", "data", "payload"), -1)
    grant = operator.vouch(account, "account", limits=unlimited | {"conn": -1})
    [port] = free_ports(1)
    (tmp_path / "operator.jwt").write_text(operator.vouch(operator, "operator"))
    (tmp_path / "nats.conf").write_text(
        f'listen: "{HOST}:{port}"\noperator: "{tmp_path}/operator.jwt"\nresolver: MEMORY\n'
        f'resolver_preload: {{ {account.public}: "{grant}" }}\n'
    )
    (tmp_path / "creds").write_text(
        f"-----BEGIN NATS USER JWT-----\n{account.vouch(user, 'user', **unlimited)}\n"
        "------END NATS USER JWT------\n\n"
        f"-----BEGIN USER NKEY SEED-----\n{user.seed}\n------END USER NKEY SEED------\n"
    )
    (tmp_path / "creds").chmod(0o644)
    monkeypatch.setenv("MIDGARD_NATS_CREDS", str(tmp_path / "creds"))
    url, command = f"nats://{HOST}:{port}", [str(find_server()), "-c", f"{tmp_path}/nats.conf"]
    async with running([Member("nats", command, {}, tmp_path)]), AsyncExitStack() as stack:
        with capture_logs() as logged:
            await until(lambda: stack.enter_async_context(connect(url, "test")), "the broker")
        assert "secret_file_not_private" in [entry["event"] for entry in logged]
        async with open_faststream(url, "test") as broker:
            assert await broker.ping(30)


class Key:
    """`role` is the prefix byte of an operator's, account's or user's NKey."""

    def __init__(self, role):
        self.seed = nkeys.encode_seed(os.urandom(32), role).decode()
        self._pair = nkeys.from_seed(bytearray(self.seed.encode()))
        self.public = self._pair.public_key.decode()

    def vouch(self, other, type_, **claims):
        header = {"typ": "JWT", "alg": "ed25519-nkey"}
        body = {"iss": self.public, "sub": other.public, "name": type_, "iat": 1}
        body["nats"] = {"type": type_, "version": 2, **claims}
        signed = b".".join(base64url(json.dumps(part).encode()) for part in (header, body))
        return (signed + b"." + base64url(self._pair.sign(signed))).decode()


def base64url(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=")


@pytest.mark.parametrize("variable", ["CA", "CERT", "CREDS"])
async def test_a_missing_file_is_named(monkeypatch, tmp_path, variable):
    monkeypatch.setenv(f"MIDGARD_NATS_{variable}", str(tmp_path / "missing"))
    with pytest.raises(BusError, match=f"missing, named by MIDGARD_NATS_{variable}"):
        await connect(f"nats://{HOST}:{free_ports(1)[0]}", "test").__aenter__()


@pytest.mark.parametrize(
    ("version", "cluster", "warning"),
    [
        ("2.9.10", "", ["broker_old"]),
        ("2.10.23", "", []),
        ("2.10.23", "midgard", ["cluster_can_lose_writes"]),
        ("2.11.11", "midgard", ["cluster_can_lose_writes"]),
        ("2.12.0-RC.1", "midgard", []),
    ],
)
def test_an_old_server_is_warned_of(version, cluster, warning):
    with capture_logs() as logged:
        check_version(ServerInfo(version, cluster))
    assert [entry["event"] for entry in logged] == warning


def test_a_cluster_that_can_lose_writes_in_a_crash_is_refused():
    with pytest.raises(BusError, match=r"2\.10\.22.*2\.12\.0 or later"):
        check_version(ServerInfo("2.10.22", "midgard"))
