"""Takes a subscription's messages in bulk, which neither FastStream nor nats-py offers."""

from collections.abc import Iterator

from nats.aio.msg import Msg
from nats.aio.subscription import Subscription


def backlog_of(subscription: Subscription) -> Iterator[Msg]:
    """Drain the messages that are queued behind the one that a callback is handling.

    The callback is not called for the messages that this yields.
    """
    # This does what `Subscription.next_msg` does, without a task and a timer for each message.
    queue = subscription._pending_queue
    for _ in range(queue.qsize()):
        message = queue.get_nowait()
        subscription._pending_size -= len(message.data)
        queue.task_done()
        yield message
