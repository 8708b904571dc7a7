"""Progress bars that neither fall silent nor flood a log."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from tqdm import tqdm


def progress(items: Iterable[Any] | None, label: str, **settings: Any) -> tqdm:
    """A bar that appears after two seconds, and goes when it is done. `settings` are tqdm's."""
    seconds = 0.1 if sys.stderr.isatty() else 2
    return tqdm(items, label, delay=2, mininterval=seconds, leave=False, **settings)


@contextmanager
def cell_bar(label: str, cells: int) -> Iterator[tqdm]:
    """A bar that is redrawn every second on a terminal, and every eight in a log."""
    seconds = 1 if sys.stderr.isatty() else 8
    done = Event()
    layout = "{desc}: cell {n} of {total}, {elapsed}"
    with tqdm(desc=label, total=cells, bar_format=layout, mininterval=seconds) as bar:

        def redraw() -> None:
            while not done.wait(seconds):
                bar.refresh()

        clock = Thread(target=redraw, daemon=True)
        clock.start()
        try:
            yield bar
        finally:
            done.set()
            clock.join()
