"""Subscribes a service's router to a subject, with the settings that all services share."""

from collections.abc import Awaitable, Callable
from typing import Any, Final

from faststream import AckPolicy
from faststream.nats import NatsRouter
from faststream.nats.message import NatsMessage
from nats.aio.msg import Msg

from midgard_services.commands.admission import Admission
from midgard_services.commands.handler import RequestHandler

# Beyond these limits the NATS client drops requests. Their senders time out and ask again.
MAX_QUEUED_REQUESTS: Final = 20_000
MAX_QUEUED_BYTES: Final = 32 * 1024 * 1024

RouterFactory = Callable[[RequestHandler], NatsRouter]


def add_route(
    router: NatsRouter,
    subject: str,
    take: Callable[[Admission, Msg], Awaitable[None]],
    admission: Admission,
) -> None:
    """Pass each request on `subject` to `take`. The `*` in a subject stands for any world.

    All copies of a service join one queue group, so NATS gives each request to only one of them.
    """
    subscriber = router.subscriber(
        subject,
        queue=admission.service.name,
        # The batcher sends the only reply. An acknowledgement would reach the client as one.
        no_reply=True,
        ack_policy=AckPolicy.MANUAL,
        parser=_parse,
        decoder=_whole_message,
        pending_msgs_limit=MAX_QUEUED_REQUESTS,
        pending_bytes_limit=MAX_QUEUED_BYTES,
    )

    @subscriber
    async def handle(message: Any) -> None:
        await take(admission, message)


async def _parse(message: Msg) -> NatsMessage:
    """FastStream's own parser would match the subject and make up an id, and neither is used."""
    return NatsMessage(message, message.data, correlation_id=message.reply)


async def _whole_message(message: Any) -> Any:
    """Keep the raw message, because the batcher answers later on its reply subject."""
    return message.raw_message
