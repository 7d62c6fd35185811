"""Brings generated Python into the project's style."""

import subprocess
import sys

from midgard_generators.paths import ROOT


def tidied(text: str, file: str) -> str:
    """The text with its imports and `__all__` sorted, and formatted."""
    for arguments in (["check", "--select", "I,RUF022", "--fix"], ["format"]):
        command = [sys.executable, "-m", "ruff", *arguments, "--quiet", "--stdin-filename", file]
        text = subprocess.check_output(command, input=text, encoding="utf-8", cwd=ROOT)
    return text
