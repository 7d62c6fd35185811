"""HTTP to a server that this process started."""

import httpx

from midgard_contracts.client.line import TIMEOUT_S


def open_http() -> httpx.AsyncClient:
    # The address is the server's own, so the environment's proxies must not come between.
    return httpx.AsyncClient(timeout=TIMEOUT_S, trust_env=False)
