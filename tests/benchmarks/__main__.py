"""Times every feature, one topic after another. A peer that is not given is left out."""

import argparse
import os
import subprocess
import sys

# Each topic, with the options of this command that it takes.
TOPICS = {
    "commands": ["pages", "peers"],
    "window": [],
    "structures": ["pages", "pydepta"],
    "facts": ["labelled"],
    "templates": ["harvester"],
    "collect": [],
    "latency": ["peers"],
    "cleanup": [],
    "changes": [],
    "crawl": ["scrapy"],
}


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--only", action="append", choices=TOPICS)
    parser.add_argument("--pages", help="a folder of saved pages; by default, generated ones")
    parser.add_argument("--labelled", help="a folder of sites, each with pages and a gold.json")
    parser.add_argument("--peers", help="a Python that has playwright and selenium")
    parser.add_argument("--pydepta", help="a Python that has sd-pydepta")
    parser.add_argument("--scrapy", help="a Python that has Scrapy")
    parser.add_argument("--harvester", help="the folder of the npm package js-harvester")
    given = vars(parser.parse_args())
    # As in an installed program, and as for the peers, bytecode is compiled once.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    statuses = []
    for topic in given["only"] or TOPICS:
        print(f"\n{topic}", flush=True)
        options = [f"--{name}={given[name]}" for name in TOPICS[topic] if given[name]]
        words = [sys.executable, "-m", f"tests.benchmarks.{topic}", *options]
        statuses.append(subprocess.run(words, check=False).returncode)
    sys.exit(any(statuses))


if __name__ == "__main__":
    main()
