"""Catching a real run in the middle of its work."""

import subprocess
import sys
from threading import Event

from tests.conftest import MAIN


def hold(routes, path):
    """Make the first request for a path hang. Returns the event that is set when it comes."""
    asked, answer = Event(), routes.get(path) or routes["/"]

    def hang_once(request):
        if asked.is_set():
            return answer(request) if callable(answer) else answer
        asked.set()
        request.rfile.read(1)  # until the browser has gone
        return None

    routes[path] = hang_once
    return asked


def start(folder, *args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([sys.executable, MAIN, *args], cwd=folder, **pipes)
