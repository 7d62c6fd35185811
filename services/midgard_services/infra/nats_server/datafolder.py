"""The folder that holds everything which one Midgard server stores."""

import asyncio
import secrets
import shutil
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractContextManager, AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from midgard_services.infra.nats_server.config import STORE_FOLDER
from midgard_services.infra.nats_server.errors import BrokerError, explain_os_errors
from midgard_services.infra.nats_server.files import InUseError, claim, one_at_a_time, write_private
from midgard_services.infra.nats_server.private import PrivateBroker, running_url

LOCK_FILE = "lock"
OPERATOR_TOKEN_FILE = "operator-token"
HANDOVER_SECONDS = 5.0  # a folder's holder has no broker up while it starts or stops
HANDOVER_POLL_SECONDS = 0.05


class DataFolder:
    """Names the parts of a data folder. Nothing is created until it is locked or written to."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.broker = self.path / "broker"
        self.projections = self.path / "projections"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Have the folder to this process alone, creating it if it is new."""
        with self._explaining_os_errors():
            self._create()
            lock = claim(self.path / LOCK_FILE, f"The data folder {self.path}")
        with lock:
            yield

    def operator_token(self) -> str:
        """The operator's token, which the first call generates."""
        path = self.path / OPERATOR_TOKEN_FILE
        with self._explaining_os_errors():
            self._create()
            with one_at_a_time(self.path):
                if not path.exists():
                    write_private(path, f"{secrets.token_hex(32)}\n".encode())
            token = path.read_text(encoding="ascii", errors="replace").strip()
        if not (token and token.isascii() and token.isprintable()):
            raise BrokerError(
                f"{path} does not hold a token (one line of ASCII). Delete it to get a new one."
            )
        return token

    def remove_projection(self, world: str) -> None:
        shutil.rmtree(self.projections / world, ignore_errors=True)

    def _create(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise BrokerError(f"{self.path} is a file, not a data folder. Choose another path.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _explaining_os_errors(self) -> AbstractContextManager[None]:
        return explain_os_errors(
            f"Cannot use the data folder {self.path}", "Choose one that this user can write to."
        )


@asynccontextmanager
async def broker_url(folder: DataFolder) -> AsyncIterator[str]:
    """The URL of a folder's broker: the one that is running, or else one run for this block."""
    with explain_os_errors(f"Cannot read {folder.path}", "Run as the user who owns it."):
        if not (folder.broker / STORE_FOLDER).is_dir():
            raise BrokerError(
                f"{folder.path} holds no Midgard data. "
                "Name the folder that was given to `midgard serve --data`."
            )
    deadline = time.monotonic() + HANDOVER_SECONDS
    async with AsyncExitStack() as stack:
        while (url := running_url(folder.broker)) is None:
            try:
                stack.enter_context(folder.lock())
            except InUseError:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(HANDOVER_POLL_SECONDS)
            else:
                url = (await stack.enter_async_context(PrivateBroker(folder.broker))).url
                break
        yield url
