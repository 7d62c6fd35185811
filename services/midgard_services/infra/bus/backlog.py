"""Takes a subscription's messages in bulk, which neither FastStream nor nats-py offers."""

from collections.abc import Iterator

from nats.aio.msg import Msg
from nats.aio.subscription import Subscription


def backlog_of(subscription: Subscription) -> Iterator[Msg]:
    """For a callback: the messages that wait behind its own, for which it is then not called."""
    # As `Subscription.next_msg` does, but with no task and no timer for each message.
    queue = subscription._pending_queue
    for _ in range(queue.qsize()):
        message = queue.get_nowait()
        subscription._pending_size -= len(message.data)
        queue.task_done()
        yield message
