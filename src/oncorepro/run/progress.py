"""A bar of a notebook's cells that keeps moving while one cell runs long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from tqdm import tqdm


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
