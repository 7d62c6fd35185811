"""Sends every log line to stderr: JSON for a collector, or columns for a terminal."""

import logging
import os
import sys
from typing import Final

import structlog

LEVEL_VARIABLE: Final = "MIDGARD_LOG_LEVEL"
_LEVELS: Final = ("debug", "info", "warning", "error")


def configure_logging(quiet: bool = False) -> None:
    """`quiet` keeps a tool to warnings, unless the environment names a level."""
    name = os.environ.get(LEVEL_VARIABLE, "").lower()
    default = "warning" if quiet else "info"
    level = logging.getLevelNamesMapping()[(name if name in _LEVELS else default).upper()]
    # Both renderers escape users' text, and neither prints a traceback's local variables.
    renderer: structlog.typing.Processor = (
        structlog.dev.ConsoleRenderer(
            repr_native_str=True, exception_formatter=structlog.dev.plain_traceback
        )
        if sys.stderr.isatty()
        else structlog.processors.JSONRenderer()
    )
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            renderer,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    if name and name not in _LEVELS and not quiet:
        structlog.get_logger().warning("log_level_unknown", given=name, known=_LEVELS)


def traces_commands() -> bool:
    """Whether each command gets log lines. Ask once: even a dropped line costs a hot path."""
    return bool(structlog.get_logger().is_enabled_for(logging.DEBUG))
