"""Which nats-server is chosen, on a make-believe machine whose servers only tell their version."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
from structlog.testing import capture_logs

from midgard_services.infra.nats_server import BrokerError, apt, binary, find_server
from midgard_services.infra.nats_server.config import write_config


def program(version):
    return f"#!/bin/sh\necho 'nats-server: v{version}'\n".encode()


def install(folder, version):
    folder.mkdir(parents=True)
    path = folder / "nats-server"
    path.write_bytes(program(version))
    path.chmod(0o755)
    return path


@pytest.fixture(autouse=True)
def download(tmp_path, monkeypatch):
    monkeypatch.delenv("MIDGARD_NATS_SERVER", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(binary, "SYSTEM_FOLDER", str(tmp_path / "sbin"))
    monkeypatch.setattr(apt, "is_available", lambda: True)
    monkeypatch.setattr(apt, "download_server", Mock(return_value=program("2.10.27")))
    return apt.download_server


def test_the_setting_wins_even_when_it_is_old(tmp_path, monkeypatch):
    install(tmp_path / "bin", "2.11.0")
    chosen = install(tmp_path / "chosen", "2.9.10")
    monkeypatch.setenv("MIDGARD_NATS_SERVER", str(chosen))
    with capture_logs() as lines:
        assert find_server() == chosen
    assert [(line["log_level"], line["version"]) for line in lines] == [("warning", "2.9.10")]


def test_a_wrong_setting_is_not_passed_over(tmp_path, monkeypatch):
    install(tmp_path / "bin", "2.11.0")
    monkeypatch.setenv("MIDGARD_NATS_SERVER", str(tmp_path))
    with pytest.raises(BrokerError, match=r"MIDGARD_NATS_SERVER is .* does not run"):
        find_server()


def test_the_first_server_that_is_new_enough_is_taken(tmp_path, download):
    install(tmp_path / "bin", "2.10.22")
    wanted = install(tmp_path / "sbin", "2.10.23")
    install(tmp_path / "cache/midgard", "2.11.0")
    assert find_server() == wanted
    download.assert_not_called()


@pytest.mark.parametrize("version", ["2.10.27", "2.10.7"])
def test_a_server_is_fetched_only_once(tmp_path, download, version):
    download.return_value = program(version)
    with ThreadPoolExecutor(4) as pool:
        paths = set(pool.map(lambda _: find_server(), range(4)))
    assert paths == {tmp_path / "cache/midgard/nats-server"}
    download.assert_called_once()


def test_an_old_server_is_the_last_resort(tmp_path, download):
    old = install(tmp_path / "bin", "2.9.10")
    download.side_effect = BrokerError("The mirror is down.")
    with capture_logs() as lines:
        assert find_server() == old
    assert "The mirror is down." in [line.get("cause") for line in lines]


def test_a_download_that_does_not_run_is_not_kept(tmp_path, download):
    download.return_value = b"built for another machine"
    with pytest.raises(BrokerError, match="does not run on this machine"):
        find_server()
    assert list((tmp_path / "cache/midgard").iterdir()) == []


def test_without_apt_the_error_gives_the_install_command(tmp_path, monkeypatch):
    install(tmp_path / "bin", "0.0.0").rename(tmp_path / "bin/brew")
    monkeypatch.setattr(apt, "is_available", lambda: False)
    with pytest.raises(BrokerError, match="`brew install nats-server`"):
        find_server()


def test_debians_mirror_is_tried_before_a_vendors():
    targets = """\
        file:/vendor/ bookworm main
        file:/security/ bookworm-security main
        file:/flat/ ./ $(COMPONENT)
        file:/debian/ bookworm main
        file:/debian/ bookworm main
        file:/debian/ bookworm-updates main
    """
    assert apt.debian_mirrors(targets) == ["file:/debian/", "file:/vendor/"]


@pytest.mark.parametrize(("version", "syncs"), [((2, 9, 10), False), ((2, 10, 0), True)])
def test_every_write_is_synced_where_the_server_can(tmp_path, version, syncs):
    config = write_config(tmp_path, binary.Version(*version), 4222, users="").read_text()
    assert ("sync_interval: always" in config) is syncs
