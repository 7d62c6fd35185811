"""What every test can use: a real broker, and property tests that repeat exactly."""

import signal
from contextlib import closing

import pytest
from anyio.from_thread import start_blocking_portal
from hypothesis import settings

from midgard_services.infra.nats_server import PrivateBroker, find_server

NATS_IMAGE = "nats:2.10.27"
DOCKER_PING_SECONDS = 2

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_saved_snapshots():
    """Keeps the tests' worlds out of the developer's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MIDGARD_CHECKPOINTS", "off")
        yield


@pytest.fixture(scope="session", autouse=True)
def _children_heed_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and children would inherit that.

    A handler is not inherited, so one that does nothing shields this process alone.
    """
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)


@pytest.fixture(scope="session")
def docker_answers():
    import docker  # slow to import, and most tests need no broker

    try:
        with closing(docker.from_env(timeout=DOCKER_PING_SECONDS)) as client:
            return client.ping()
    except (docker.errors.DockerException, OSError):
        return False


@pytest.fixture(scope="session")
def servers():
    """The program that `serve` runs, and the one for clusters. On Debian 12: 2.10 and 2.15."""
    return {"oldest": find_server(), "newest": find_server(for_cluster=True)}


@pytest.fixture(params=["oldest", "newest"])
def either_server(request, servers, monkeypatch):
    """Runs a test on each. It must come before any fixture that starts a broker."""
    monkeypatch.setenv("MIDGARD_NATS_SERVER", str(servers[request.param]))


@pytest.fixture
def nats_url(docker_answers, tmp_path_factory):
    """The URL of a fresh JetStream server: a container if Docker answers, else the local binary."""
    if docker_answers:
        from testcontainers.community.nats import NatsContainer

        with NatsContainer(NATS_IMAGE, jetstream=True) as container:
            yield container.nats_uri()
    else:
        # The broker gets an event loop of its own, so that sync and async tests can both use it.
        broker = PrivateBroker(tmp_path_factory.mktemp("broker"))
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(broker):
            yield broker.url
