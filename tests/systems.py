"""What differs between the systems that the tests run on."""

import ctypes
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir

import pytest

IS_WINDOWS = os.name == "nt"
IS_WINE = IS_WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
FILE_ROOT = Path(Path(gettempdir()).anchor).as_uri()  # where "/" leads from a test's saved page
KILL = getattr(signal, "SIGKILL", signal.SIGTERM)  # on Windows, nothing can catch that either
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="needs Windows")
sends_ctrl_c = pytest.mark.skipif(IS_WINDOWS, reason="there, Ctrl+C goes to the whole console")
saves_download = pytest.mark.skipif(IS_WINE, reason="there, Chromium fails to store any download")
needs_openssl = pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
ENDINGS = [KILL, pytest.param(signal.SIGINT, marks=sends_ctrl_c)]


def split_command(line):
    """The words of a line from Copy as Command."""
    if not IS_WINDOWS:
        return shlex.split(line)
    words = re.findall(r"'((?:[^']|'')*)'|(\S+)", line.removeprefix("& "))
    return [bare or quoted.replace("''", "'") for quoted, bare in words]


def read_files(folder):
    """All below it. Windows refuses those that the browser has open."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with suppress(*[PermissionError] * IS_WINDOWS):
            yield path.read_bytes()


def make_certificate(name, key, certificate):
    """A self-signed one. Some builds for Windows come without a configuration file."""
    request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-config", os.devnull]
    files = ["-subj", f"/CN={name}", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request, *files], check=True, capture_output=True)
