"""The limit on a process's open files, which is also the limit on its sockets."""

import resource
from contextlib import suppress
from typing import Final

WANTED: Final = 32_768
# macOS may refuse more than this, whatever its hard limit says.
_OPEN_MAX: Final = 10_240


def raise_open_files_limit() -> int:
    """Raise the soft limit, which is often 1,024, as far as is wanted and allowed. Return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return WANTED
    for wanted in (WANTED, _OPEN_MAX):
        limit = max(soft, wanted if hard == resource.RLIM_INFINITY else min(wanted, hard))
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return limit
    return soft
