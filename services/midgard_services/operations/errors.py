"""The error of a tool that cannot run, for a reason that its user can put right."""


class ToolError(Exception):
    """The CLI shows it as one line on stderr, with exit code 2. The message names the cause."""
