"""What differs between the systems that the tests run on."""

import os
import re
import shlex
import signal
import sys

import pytest

IS_WINDOWS = os.name == "nt"
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, nothing can catch that either
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
sends_ctrl_c = pytest.mark.skipif(IS_WINDOWS, reason="there, Ctrl+C goes to the whole console")
ENDINGS = [KILL, pytest.param(signal.SIGINT, marks=sends_ctrl_c)]


def split_command(line):
    """The words of a line from Copy as Command."""
    if not IS_WINDOWS:
        return shlex.split(line)
    words = re.findall(r"'((?:[^']|'')*)'|(\S+)", line.removeprefix("& "))
    return [bare or quoted.replace("''", "'") for quoted, bare in words]
