import subprocess
import sys

SCRIPT = """
from threading import Thread
from core.logs import start_logging

def fail():
    raise KeyError("https://ann:" + "hunter2@a.test/list?page=2&session=" + "abc \\x1b[2J")

start_logging()
Thread(target=fail).start()
"""


def test_an_exception_that_ends_a_thread_is_logged_without_secrets_and_told(home):
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    log = (home / "pagelens.log").read_text("utf-8")
    assert "in fail" in log
    assert "https://***@a.test/list?page=2&session=*** " in log
    assert done.stderr == "An unexpected error occurred (KeyError). The log has the details.\n"
