"""What can go wrong on the bus."""


class BusError(Exception):
    """The broker cannot do what was asked. The message names the cause."""

    # Whether waiting may be enough.
    passes = True


class NoResponderError(BusError):
    """Nobody listens on the subject, so the request had no effect."""


class NoAnswerError(BusError):
    """The answer did not come in time. The request may have had its effect."""


class SlotTakenError(BusError):
    """A stream's last message is not the one that the writer expected."""


class FencedError(BusError):
    """Another writer has taken the log over."""


class DamagedLogError(BusError):
    """A stream does not hold the log that its headers describe."""

    passes = False
