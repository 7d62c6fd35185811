import os
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from midgard_services.infra.nats_server import BrokerError, DataFolder, broker_url


def test_a_folder_in_use_is_named_with_its_holder(tmp_path):
    with DataFolder(tmp_path).lock(), pytest.raises(BrokerError) as refusal:  # noqa: SIM117
        with DataFolder(tmp_path).lock():
            pass
    assert f"{tmp_path} is in use by process {os.getpid()}" in str(refusal.value)


def test_a_child_does_not_keep_the_lock(tmp_path):
    folder = DataFolder(tmp_path)
    with folder.lock():
        child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, close_fds=False)
    with child, folder.lock():
        assert child.poll() is None


@pytest.mark.parametrize(
    ("path", "cause"), [("file", "is a file"), ("file/data", "Not a directory")]
)
def test_a_path_that_cannot_be_a_folder_is_refused(tmp_path, path, cause):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(BrokerError, match=cause), DataFolder(tmp_path / path).lock():
        pass
    assert (tmp_path / "file").read_text() == "mine"


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_a_folder_that_cannot_be_written_is_refused(tmp_path):
    tmp_path.chmod(0o500)
    with pytest.raises(BrokerError, match="Permission denied"), DataFolder(tmp_path).lock():
        pass


def test_an_os_error_inside_the_lock_is_not_blamed_on_the_folder(tmp_path):
    with pytest.raises(ConnectionError), DataFolder(tmp_path).lock():
        raise ConnectionError


def test_everyone_gets_the_same_private_operator_token(tmp_path):
    folder = DataFolder(tmp_path / "new")
    with ThreadPoolExecutor(8) as pool:
        [token] = set(pool.map(lambda _: folder.operator_token(), range(8)))
    [file] = folder.path.iterdir()
    assert (file.name, file.read_text()) == ("operator-token", f"{token}\n")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert token != DataFolder(tmp_path / "other").operator_token()


@pytest.mark.parametrize("content", [b"", b" \n", b"\xff", b"two\nlines"])
def test_a_damaged_operator_token_is_refused(tmp_path, content):
    (tmp_path / "operator-token").write_bytes(content)
    with pytest.raises(BrokerError, match="does not hold a token"):
        DataFolder(tmp_path).operator_token()


@pytest.mark.parametrize("name", [".", "missing", "file"])
async def test_tools_leave_a_folder_without_data_as_it_is(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(BrokerError, match="holds no Midgard data"):
        async with broker_url(DataFolder(tmp_path / name)):
            pass
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
