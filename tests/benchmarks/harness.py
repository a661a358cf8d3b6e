"""Timing, and the table in which figures are printed."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median

PAGELENS = [sys.executable, str(Path(__file__).parents[2] / "main.py")]


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def side_by_side(actions, rounds=3):
    """Median seconds for each named action, taking turns so that all meet the same machine."""
    times = [{name: seconds(action) for name, action in actions.items()} for _ in range(rounds)]
    return {name: median(one[name] for one in times) for name in actions}


def process(*words):
    """An action that runs a whole process to its end. A result with a doubt is still a result."""

    def run():
        done = subprocess.run(list(map(str, words)), check=False, capture_output=True)
        if done.returncode != 3:
            done.check_returncode()
        return done

    return run


def report(what, figure, target=""):
    print(f"{what:<66} {figure:>18}  {target and f'target: {target}'}", flush=True)
