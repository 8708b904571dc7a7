"""Build the book with `--data paper` from a loopback server, at the papers' true sizes.

    python -m benchmarks.paper_sizes [--chapter NAME]... [--effort quick] [--fetch-only]

The files have the makers' formats and made-up values, so this measures time and memory, and the
book that it builds means nothing. It uses a cache of its own, and about 6 GB of disk.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.loopback import serve
from benchmarks.stand_ins import StandIns

ONCOREPRO = [sys.executable, "-c", "from oncorepro.cli import main; main()"]
FETCH_GB = 2
BOOK_GB = 5  # So that it fits a machine of 8.


def resident(root: psutil.Process) -> int:
    """The bytes that a process and its descendants hold. Shared pages count once for each."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def measure(step: str, words: list[str], limit_gb: float, settings: dict[str, str]) -> dict:
    """Run one command, and sample the memory of its process tree 20 times a second."""
    start, before, peak = time.perf_counter(), sum(os.times()[2:4]), 0
    with subprocess.Popen([*ONCOREPRO, *words], env=os.environ | settings) as process:
        root = psutil.Process(process.pid)
        while process.poll() is None:
            peak = max(peak, resident(root))
            time.sleep(0.05)
    row = {
        "step": step,
        "seconds": round(time.perf_counter() - start),
        "cpu_seconds": round(sum(os.times()[2:4]) - before),
        "peak_gb": round(peak / 1e9, 2),
        "limit_gb": limit_gb,
        "passed": process.returncode == 0 and peak < limit_gb * 1e9,
    }
    print(json.dumps(row), flush=True)
    return row


def check(folder: Path, options: argparse.Namespace) -> list[dict]:
    catalogue = folder / "hosts" / "catalogue.yml"
    if not catalogue.exists():
        print("Writing the files to serve", flush=True)
        StandIns(folder / "hosts", options.shrink).write_all()
    build = ["build", "--data", "paper", "--out", str(folder / "build")]
    build += [word for name in options.chapter for word in ("--chapter", name)]
    build += ["-p", "effort", options.effort] if options.effort else []
    steps = []
    if options.fetch_only or not options.chapter:
        steps.append(("toil", ["data", "fetch", "TOIL-COLON"], FETCH_GB))
        steps.append(("fetch", ["data", "fetch", "paper"], FETCH_GB))
    if not options.fetch_only:
        steps.append(("book", build, BOOK_GB))
    with serve(folder / "hosts") as server:
        settings = {
            "ONCOREPRO_MIRROR": server.address,
            "ONCOREPRO_CACHE": str(folder / "cache"),
            "ONCOREPRO_CATALOGUE": str(catalogue),
            "no_proxy": "127.0.0.1",
        }
        return [measure(*step, settings) for step in steps]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chapter", action="append", default=[], help="build only this; repeats")
    parser.add_argument("--effort", choices=["quick", "standard", "paper"])
    parser.add_argument("--fetch-only", action="store_true", help="stop before the book")
    parser.add_argument("--shrink", type=int, default=1, help="divide the numbers of genes by this")
    parser.add_argument("--keep", type=Path, help="keep all files here, and reuse them next time")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        rows = check((options.keep or Path(scratch)).absolute(), options)
    sys.exit(0 if all(row["passed"] for row in rows) else 1)


if __name__ == "__main__":
    main()
