"""How Ctrl-C and SIGTERM reach a command."""

import os
import signal
import sys
import threading
from typing import Final

# Long enough for a finalizer to return. If it has not, the signal is sent once more.
_RESEND_AFTER_S: Final = 0.01


def handle_interrupts() -> None:
    """Make both signals raise `KeyboardInterrupt`, which removes drafts and stops a broker.

    A SIGINT that the shell has set to be ignored, as it does for a background job, stays ignored.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.unraisablehook = _resend_lost_interrupt


def _resend_lost_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in `__del__` or a weak reference's callback."""
    if issubclass(unraisable.exc_type, KeyboardInterrupt):
        resend = threading.Timer(_RESEND_AFTER_S, os.kill, (os.getpid(), signal.SIGTERM))
        resend.daemon = True
        resend.start()
    else:
        sys.__unraisablehook__(unraisable)
