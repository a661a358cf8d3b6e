"""Each host's robots.txt, fetched once and read as RFC 9309 says."""

import asyncio
import logging
import re
from collections.abc import Callable
from typing import NamedTuple

from protego import Protego

from core.jobs.crawl.fetch import AGENT, Fetcher
from core.jobs.crawl.model import FetchResult
from core.jobs.crawl.options import MAX_CRAWL_DELAY
from core.net.urls import origin_of

FORBIDDEN = "forbidden by robots.txt"
MAX_ROBOTS_BYTES = 2 * 2**20

_AGENT_LINE = re.compile(r"(?im)^([ \t]*user[- ]?agent[ \t:]+)([a-z_-]+).*")
log = logging.getLogger(__name__)


class RobotsFile(NamedTuple):
    outcome: FetchResult
    rules: Protego


class Robots:
    def __init__(
        self,
        fetcher: Fetcher,
        obey: bool,
        allowed: Callable[[str], bool],
        note_delay: Callable[[float], object] = lambda _: None,
    ) -> None:
        self._note_delay, self._longest_delay = note_delay, 0.0
        self._fetcher, self._obey, self._allowed = fetcher, obey, allowed
        self._files: dict[tuple[str, bool], asyncio.Task[RobotsFile]] = {}

    async def file_for(self, url: str, trusted: bool) -> RobotsFile:
        key = (origin_of(url), trusted)
        if key not in self._files:
            self._files[key] = asyncio.create_task(self._load(*key))
        return await self._files[key]

    async def check(self, url: str, trusted: bool) -> FetchResult | None:
        """What becomes of a URL that must not be fetched; None if it may be."""
        if not self._obey:
            return None
        outcome, rules = await self.file_for(url, trusted)
        if outcome.result in ("failed", "throttled") and (outcome.status or outcome.redirect):
            return FetchResult(outcome.result, reason=f"robots.txt is unreadable: {outcome.reason}")
        if outcome.status in (None, 407):  # the host itself is out of reach
            return FetchResult(outcome.result, reason=outcome.reason)
        return None if rules.can_fetch(url, AGENT) else FetchResult("skipped", reason=FORBIDDEN)

    async def _load(self, origin: str, trusted: bool) -> RobotsFile:
        url = f"{origin}/robots.txt"
        end, response = await self._fetcher.follow(
            url, trusted, lambda _: MAX_ROBOTS_BYTES, self._allowed
        )
        outcome, body = response.outcome, response.body
        if end != url and outcome.result == "skipped":  # a private host, so there is no file
            outcome = FetchResult("broken", 404)
        elif end != url and outcome.status is None:
            outcome = FetchResult("failed", redirect=end, reason=f"{end}: {outcome.reason}")
        text = (body.rpartition(b"\n")[0] if outcome.bounded else body).decode(
            "utf-8-sig", "replace"
        )
        rules = Protego.parse(_AGENT_LINE.sub(_name_agent, text.replace("\r", "\n")))
        if self._obey and (delay := rules.crawl_delay(AGENT)):
            log.info("%s asks for %g s between requests", url, delay)
            self._fetcher.throttle.slow_down(url, min(delay, MAX_CRAWL_DELAY))
            self._longest_delay = max(self._longest_delay, min(delay, 1e9))
            self._note_delay(self._longest_delay)
        return RobotsFile(outcome, rules)


def _name_agent(line: re.Match[str]) -> str:
    """Protego would take "page" for us, and "Pagelens/1.0" for someone else."""
    return line[1] + (AGENT if line[2].lower() == AGENT.lower() else "other")
