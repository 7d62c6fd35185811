"""How a command says that it could not run."""

import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final, NoReturn

import typer

COULD_NOT_RUN: Final = 2
_SIGNALLED: Final = 128

# Errors whose message is meant for the user. They are named rather than imported, so that no
# command pays for the libraries behind another's errors.
_EXPLAINED: Final = frozenset(
    {
        "ArchiveError",
        "BackupError",
        "BenchError",
        "BrokerError",
        "BusError",
        "ChainError",
        "GatewayError",
        "DisputeError",
        "ProjectorError",
        "QueryError",
        "RulesetError",
        "ToolError",
        "WorldError",
    }
)


@contextmanager
def reporting_failures() -> Iterator[None]:
    """Exit with the cause on stderr. The code is never 1, which is an audit's verdict."""
    try:
        try:
            yield
        except RuntimeError as error:
            # This is how DuckDB passes on a Ctrl-C.
            if str(error) == "Query interrupted":
                raise KeyboardInterrupt from None
            raise
        finally:
            sys.stdout.flush()
    except (typer.Exit, typer.Abort, typer.TyperException):
        raise
    except KeyboardInterrupt:
        _exit("Interrupted.", _SIGNALLED + signal.SIGINT)
    except BrokenPipeError:
        _discard_output()
        _exit("The output was closed before its end.", _SIGNALLED + signal.SIGPIPE)
    except Exception as error:
        cause = _first_of(error)
        # The account store wraps the broker's errors in one that is worded for players.
        if not _is_explained(cause) and cause.__cause__ and _is_explained(cause.__cause__):
            _exit(str(cause.__cause__), COULD_NOT_RUN)
        if isinstance(cause, OSError):
            _discard_output()
        elif not _is_explained(cause):
            traceback.print_exception(error)
            _exit("This is a bug in Midgard.", COULD_NOT_RUN)
        _exit(str(cause) or repr(cause), COULD_NOT_RUN)


def _is_explained(error: BaseException) -> bool:
    return any(kind.__name__ in _EXPLAINED for kind in type(error).__mro__)


def _first_of(error: Exception) -> Exception:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    return error


def _discard_output() -> None:
    # Python flushes stdout again as it exits, which would fail in the same way.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _exit(message: str, code: int) -> NoReturn:
    print(f"midgard: {message}", file=sys.stderr)
    raise SystemExit(code)
