"""A question that the log cannot answer."""


class InquiryError(Exception):
    """The message names the cause, and what to ask instead."""
