"""A question that the log cannot answer."""


class DisputeError(Exception):
    """The message names the cause, and what to ask instead."""
