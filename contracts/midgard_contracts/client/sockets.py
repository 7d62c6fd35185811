"""A WebSocket that opens again, with a new ticket, whenever it is lost."""

from collections.abc import AsyncGenerator, Callable, Mapping
from contextlib import suppress
from typing import Any, Final
from urllib.parse import urlencode

from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus, WebSocketException

from midgard_contracts.client.errors import error_of
from midgard_contracts.client.line import ASK_AGAIN, Line, Patience, problem_in
from midgard_contracts.client.reading import UnknownTypeError, read
from midgard_contracts.errors import problem
from midgard_contracts.views import ErrorFrame, Ticket

_MAX_FRAME_BYTES: Final = 64 * 1024 * 1024
_PASSING_TROUBLES: Final = ("slow_reader", "unavailable")


async def frames(
    line: Line, world_path: str, path: str, shape: Any, query: Callable[[], Mapping[str, str]]
) -> AsyncGenerator[Any]:
    """Frames of known types, until a hold is over. `query` is asked anew for each connection."""
    url = f"ws{line.address.removeprefix('http')}{world_path}{path}"
    patience: Patience | None = None
    while True:
        answer = await line.ask(
            "POST", f"{world_path}/stream-tickets", patience_s=line.stream_patience_s
        )
        ticket = read(answer, Ticket).ticket
        try:
            async with connect(
                f"{url}?{urlencode({'ticket': ticket, **query()})}",
                max_size=_MAX_FRAME_BYTES,
                proxy=line.http.trust_env or None,
            ) as socket:
                async for text in socket:
                    if frame := _frame_in(text, shape):
                        patience = None
                        yield frame
            if socket.close_reason == "hold_over":
                return
            cause = "the server closed the stream."
        except InvalidStatus as error:
            why = problem_in(error.response.status_code, bytes(error.response.body))
            # A ticket can lapse on its way. If the token has, the next ticket is refused.
            if why.status not in ASK_AGAIN and why.code != "unauthenticated":
                raise error_of(why) from None
            cause = f"{why.code}: {why.detail}"
        except (OSError, WebSocketException) as error:
            cause = f"the stream was lost: {error}"
        patience = patience or Patience(line.stream_patience_s)
        await patience.pause(cause)


def _frame_in(text: str | bytes, shape: Any) -> Any:
    with suppress(UnknownTypeError):
        frame = read(text, shape)
        if not isinstance(frame, ErrorFrame):
            return frame
        if frame.code not in _PASSING_TROUBLES:
            raise error_of(problem(frame.code, frame.detail))
    return None
