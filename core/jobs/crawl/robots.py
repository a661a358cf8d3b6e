"""Each host's robots.txt, fetched once and read as RFC 9309 says."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from protego import Protego

from core.jobs.crawl.fetch import AGENT, Fetcher, Response
from core.jobs.crawl.model import FetchResult
from core.net.urls import origin_of

FORBIDDEN = "forbidden by robots.txt"
MAX_ROBOTS_BYTES = 2 * 2**20


class RobotsFile(NamedTuple):
    outcome: FetchResult
    rules: Protego


class Robots:
    def __init__(self, fetcher: Fetcher, obey: bool, allowed: Callable[[str], bool]) -> None:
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
        if outcome.result in ("failed", "throttled") and outcome.status:
            return FetchResult(outcome.result, reason=f"robots.txt is unreadable: {outcome.reason}")
        if outcome.status in (None, 407):  # the host itself is out of reach
            return FetchResult(outcome.result, reason=outcome.reason)
        return None if rules.can_fetch(url, AGENT) else FetchResult("skipped", reason=FORBIDDEN)

    async def _load(self, origin: str, trusted: bool) -> RobotsFile:
        url = f"{origin}/robots.txt"
        end, response = await self._fetcher.follow(
            url, trusted, lambda _: MAX_ROBOTS_BYTES, self._allowed
        )
        if end != url and response.outcome.status is None:  # a fault of some other host
            response = Response(FetchResult("broken", 404))
        rules = Protego.parse(response.body.decode("utf-8-sig", "replace"))
        if self._obey:
            self._fetcher.throttle.slow_down(url, rules.crawl_delay(AGENT) or 0)
        return RobotsFile(response.outcome, rules)
