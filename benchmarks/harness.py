"""Runs each side of a row in its own process, on the same input and the same two cores."""

import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

HERE = Path(__file__).parent
CORES = 2
THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS", "LOKY_MAX_CPU_COUNT")
PEER_MISSING = 3  # The exit code of a side that cannot load its library.


class BenchmarkError(Exception):
    """One side of a row failed."""


class PeerMissing(BenchmarkError):
    """The peer is not installed, or does not fit in memory."""


class Watched(NamedTuple):
    """A finished command. `silence` is the longest that it went without printing, in seconds."""

    code: int
    log: str
    peak_mb: int
    seconds: float
    silence: float


def watch(command, **environment):
    """Run a command on two cores.

    Memory is sampled: the resident size of the process, plus what its workers hold on their own.
    """
    environment = os.environ | dict.fromkeys(THREADS, str(CORES)) | environment
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(
            command, env=environment, cwd=HERE.parent, stdout=log, stderr=subprocess.STDOUT
        )
        if hasattr(process, "cpu_affinity"):
            process.cpu_affinity(process.cpu_affinity()[:CORES])
        peak = workers = tick = printed = 0
        moments = [time.perf_counter()]
        while process.poll() is None:
            with suppress(psutil.Error):  # A process may end while we look.
                if tick % 50 == 0:
                    workers = sum(p.memory_full_info().uss for p in process.children(True))
                peak = max(peak, process.memory_info().rss + workers)
            if (size := os.fstat(log.fileno()).st_size) > printed:
                printed = size
                moments.append(time.perf_counter())
            tick += 1
            time.sleep(0.005)
        gaps = np.diff([*moments, time.perf_counter()])
        log.seek(0)
        output = log.read().strip()
        return Watched(process.returncode, output, round(peak / 1e6), gaps.sum(), gaps.max())


def write_inputs(data, folder):
    """Store the same numbers for both languages: a pickle, and raw doubles with their names."""
    folder.mkdir()
    (folder / "data.pickle").write_bytes(pickle.dumps(data))
    for name, table in data.items():
        table.to_numpy(float).ravel("F").tofile(folder / f"{name}.bin")
        for axis, labels in zip(("rows", "columns"), table.axes, strict=False):
            (folder / f"{name}.{axis}").write_text("".join(f"{label}\n" for label in labels))


def run_side(module, side, folder, source="input"):
    """The seconds, peak memory, answer and remarks of `ours` or `peer`."""
    name, out = module.__name__.split(".")[-1], Path(tempfile.mkdtemp(dir=folder))
    command, environment = [sys.executable, "-m", "benchmarks.side", name, side], {}
    if not hasattr(module, side):
        variable = f"RSCRIPT_{name.upper()}"
        if not (rscript := shutil.which(os.environ.get(variable, "Rscript"))):
            raise PeerMissing(f"Rscript was not found. Install R, or set {variable} to its path.")
        environment["R_MAX_VSIZE"] = f"{int(0.85 * psutil.virtual_memory().available / 2**20)}M"
        command = [rscript, HERE / "side.R", HERE / f"{name}.R"]
    elif side == "peer":
        environment["PYTHONPATH"] = os.environ.get("PEER_PATH", str(HERE.parent / "_build/peers"))
    words = [*command, folder / "warm", folder / source, out]
    code, log, peak, _, _ = watch(words, **environment)
    if code == PEER_MISSING and side == "peer":
        raise PeerMissing(f"{log.splitlines()[-1]}. book/guide/speed.md says how to install it.")
    if code and side == "peer" and "vector memory" in log:
        raise PeerMissing(f"it needs more than the {environment['R_MAX_VSIZE']}B that are free.")
    if code:
        raise BenchmarkError(f"{side} ended with code {code}:\n{log[-2000:]}")
    answer = {
        path.stem: np.fromfile(path).reshape(
            np.loadtxt(path.with_suffix(".shape"), int, ndmin=1), order="F"
        )
        for path in out.glob("*.bin")
    }
    seconds, runtime = (out / "timing").read_text().splitlines()
    return float(seconds), peak, answer, runtime


def compare(module, size):
    """One row of bench.json. Without the peer, its figures are null and `note` says why."""
    label = f"{size[0]} x {size[1]}"
    print(f"{module.__name__}, {label}, beside {module.PEER}", file=sys.stderr)
    row = {"peer": module.PEER, "size": label, "target": module.TARGET}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(module.inputs(*module.WARM_UP), folder / "warm")
        write_inputs(module.inputs(*size), folder / "input")
        run_side(module, "ours", folder, "warm")  # Fills numba's cache, as a first use does.
        row["seconds"], row["peak_mb"], ours, _ = run_side(module, "ours", folder)
        try:
            row["peer_seconds"], row["peer_peak_mb"], peer, note = run_side(module, "peer", folder)
        except PeerMissing as error:
            note = f"{module.PEER} was not timed: {error}"
            print(note, file=sys.stderr)
            return row | dict.fromkeys(["peer_seconds", "peer_peak_mb", "agrees"]) | {"note": note}
    return row | {"agrees": bool(module.agrees(ours, peer)), "note": note}


def markdown(rows):
    """The rows of bench.json as the guide's table."""
    head = "Method|Samples x genes|Peer|Ours (s)|Peer (s)|Speed-up|Target|Ours (MB)|Peer (MB)|Agree"
    lines = [head.split("|"), ["---"] * 3 + ["--:"] * 6 + ["---"]]
    for row in rows:
        ours, peer, timed = row["seconds"], row["peer_seconds"], row["agrees"] is not None
        times = [f"{peer:.2f}", f"{peer / ours:.1f}x"] if timed else ["not timed", ""]
        memory = [f"{row['peak_mb']:,}", f"{row['peer_peak_mb']:,}" if timed else ""]
        verdict = {True: "yes", False: "**no**", None: ""}[row["agrees"]]
        start = [row["name"], row["size"], row["peer"], f"{ours:.2f}"]
        lines.append([*start, *times, f"{row['target']}x", *memory, verdict])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
