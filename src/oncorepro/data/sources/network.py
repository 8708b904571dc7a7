"""Ask the makers' servers, and decide how long one that fails is worth waiting for."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event, Thread
from urllib.parse import urlsplit

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

TIMEOUT = (6, 40)  # Seconds to connect, and to wait for more bytes.
PAUSES = (1, 2, 4, 8, 15, 30, 60)  # Seconds between attempts that bring nothing new.
LONGEST_WAIT = 600  # Seconds that a server may ask for with `Retry-After`.
SILENCE = 25  # Seconds with no answer from anyone, after which the network itself is in doubt.
OFFLINE_FOR = 120  # Seconds for which that finding stands.


def request(url: str, start: int = 0) -> requests.Response:
    """Ask for `url` from byte `start`; with `ONCOREPRO_MIRROR`, for `<mirror>/<host>/<path>`."""
    if mirror := os.environ.get("ONCOREPRO_MIRROR"):
        url = f"{mirror.rstrip('/')}/{url.split('://', 1)[1]}"
    headers = {"Accept-Encoding": "identity"}
    if start:
        headers["Range"] = f"bytes={start}-"
    return requests.get(url, headers=headers, stream=True, timeout=TIMEOUT)


def site(url: str) -> str:
    """The front page of an address's host."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}/"


def retry_after(response: requests.Response) -> float:
    """The seconds that the server asks us to wait, or 0."""
    try:
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    except InvalidHeader:
        return 0


@dataclass
class Network:
    """What this process has learned of the servers, so that it waits out an outage only once."""

    sites: set[str] = field(default_factory=set)
    failing: set[str] = field(default_factory=set)
    answered: bool = False
    offline_until: float = 0

    def begin(self, urls: Iterable[str]) -> None:
        """Forget what was learned. The hosts of `urls` are those that the coming work may need."""
        self.sites = set(map(site, urls))
        self.failing = set()
        self.answered = False
        self.offline_until = 0

    @property
    def offline(self) -> bool:
        """Whether no host answered when all were last asked."""
        return time.monotonic() < self.offline_until

    def heard_from(self, url: str) -> None:
        """Note that this host works."""
        self.answered = True
        self.failing.discard(site(url))

    def ask_everyone(self, url: str) -> None:
        """Ask every host at once for its front page, and go offline if none answers."""
        answered = Event()

        def knock(address: str) -> None:
            with suppress(requests.RequestException), request(address) as response:
                if response.status_code < 500:
                    answered.set()

        addresses = self.sites | {site(url)}
        threads = [Thread(target=knock, args=(each,), daemon=True) for each in addresses]
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + TIMEOUT[0] + 2
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        self.answered = answered.is_set()
        if not self.answered:
            self.offline_until = time.monotonic() + OFFLINE_FOR


network = Network()


class Patience:
    """The waits between the attempts at one file."""

    def __init__(self, url: str, name: str) -> None:
        self.url = url
        self.name = name
        self.waited = 0.0
        self.began = time.monotonic()
        # A host that has just used up all its attempts gets one for each file, until it is back.
        self.pauses = [] if site(url) in network.failing else list(PAUSES)

    def progressed(self) -> None:
        """Start afresh, since the last attempt brought new bytes."""
        network.heard_from(self.url)
        self.pauses = list(PAUSES)

    def wait(self, fault: str, asked: float = 0) -> bool:
        """Wait for the next attempt, at least as long as the server `asked`. False if none is."""
        silent = max(self.waited, time.monotonic() - self.began)
        if not network.answered and not asked and silent >= SILENCE:
            network.ask_everyone(self.url)
        if network.offline or not self.pauses or asked > LONGEST_WAIT:
            network.failing.add(site(self.url))
            return False
        pause = max(self.pauses.pop(0), asked)
        print(f"{self.name}: {fault}. Trying again in {pause:.0f} s.", file=sys.stderr)
        time.sleep(pause)
        self.waited += pause
        return True
