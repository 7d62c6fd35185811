"""A second private nats-server, which holds only the event feed.

Other people's programs connect to it, so they share no server with the logs and the accounts. The
feed can be made again from the log, so this server does not sync each write to disk.
"""

import re
import secrets
from pathlib import Path
from typing import Final, Self

from midgard_services.infra.nats_server import config, feed_accounts
from midgard_services.infra.nats_server.errors import BrokerError, explain_os_errors
from midgard_services.infra.nats_server.files import write_private
from midgard_services.infra.nats_server.private import PrivateBroker

FOLDER: Final = "feed"
URL_FILE: Final = "feed-url"

_URL: Final = re.compile(rf"nats://{feed_accounts.SUBSCRIBER}:(\w+)@{config.HOST}:([0-9]{{1,5}})")


class FeedBroker(PrivateBroker):
    """`url` is the publisher's. The subscribers' is in `url_file`, and is kept between runs."""

    NAME = "feed broker"
    USER = feed_accounts.PUBLISHER
    SYNCS = False

    def __init__(self, data: Path) -> None:
        super().__init__(data / FOLDER)
        self.url_file = data / URL_FILE
        self._subscriber_password = secrets.token_hex(24)

    @property
    def subscriber_url(self) -> str:
        login = f"{feed_accounts.SUBSCRIBER}:{self._subscriber_password}"
        return f"nats://{login}@{config.HOST}:{self._port}"

    async def __aenter__(self) -> Self:
        cure = f"Delete {self.url_file} to get a new URL, with a new port and password."
        with explain_os_errors(f"Cannot read {self.url_file}", cure):
            if is_kept := self.url_file.exists():
                found = _URL.fullmatch(self.url_file.read_text("utf-8-sig", "replace").strip())
                if found is None:
                    raise BrokerError(f"{self.url_file} does not hold the feed's URL. {cure}")
                self._subscriber_password, self._port = found[1], int(found[2])
        try:
            await super().__aenter__()
        except BrokerError as error:
            raise BrokerError(f"{error} {cure}" if is_kept else str(error)) from None
        try:
            write_private(self.url_file, f"{self.subscriber_url}\n".encode())
        except BaseException:
            await self.__aexit__()
            raise
        return self

    def _users(self) -> str:
        return (
            f'MIDGARD_PUBLISHER_PASSWORD: "{self._password}"\n'
            f'MIDGARD_SUBSCRIBER_PASSWORD: "{self._subscriber_password}"\n'
            # A battle with thousands of stacks would not fit the default of 1 MiB.
            "max_payload: 8MB\n"
            f"accounts {{\n{feed_accounts.ACCOUNTS}{config.system_account(self._password)}}}\n"
            "system_account: SYS"
        )
