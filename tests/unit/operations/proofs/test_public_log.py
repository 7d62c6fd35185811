"""A witness survives whatever a server sends it, and says what was wrong."""

from itertools import repeat

import httpx
import pytest

from midgard_services.operations.errors import ToolError
from midgard_services.operations.proofs.public_log import PublicLog, ServerError, open_public_log


async def streamed(pieces):
    for piece in pieces:
        yield piece


def log_that_answers(status, pieces):
    transport = httpx.MockTransport(lambda _: httpx.Response(status, content=streamed(pieces)))
    return PublicLog(httpx.AsyncClient(transport=transport), "http://server")


@pytest.mark.parametrize(
    ("status", "pieces", "cause"),
    [
        (200, [b"<html>\xff"], "key or checkpoint is of no use"),
        (200, repeat(bytes(1_000_000)), "sent more than"),
        (302, [], "answered 302"),
        (404, [b'{"status":404,"code":"c","title":"t","detail":"No world."}'], "404.*No world"),
    ],
)
async def test_an_answer_that_is_no_checkpoint_is_named(status, pieces, cause):
    with pytest.raises(ServerError, match=cause):
        await log_that_answers(status, pieces).checkpoint(None)


async def test_a_list_of_staff_actions_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setattr("midgard_services.operations.proofs.public_log.MAX_PAGES", 3)
    with pytest.raises(ServerError, match="more than 3 pages"):
        await log_that_answers(200, [b'{"actions":[],"next":"1"}']).restores(1)


@pytest.mark.parametrize("url", ["play.example", "ftp://a", "http://", "http://a:b", "http://a/?b"])
async def test_what_is_no_address_is_refused_before_any_request(url):
    with pytest.raises(ToolError, match="no server's address"):
        await open_public_log(url, "main").__aenter__()
