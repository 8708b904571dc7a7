"""WGCNA's share of this machine's single-precision peak: `python -m benchmarks.wgcna_peak [GENES]`.

The peak is the best rate of a large matrix product. WGCNA's own work is counted as the one product
that it cannot avoid, the symmetric one of the topological overlap: genes cubed operations. Both run
on one thread, and are timed in CPU seconds.
"""

import sys
import time

import numpy as np
from scipy.linalg.blas import sgemm
from threadpoolctl import threadpool_limits

from benchmarks import wgcna
from oncorepro.methods.overlap import topological_overlap

SIDE = 4000


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main(genes=12_000):
    square = np.asfortranarray(np.random.default_rng(0).random((SIDE, SIDE), np.float32))
    peak = 2 * SIDE**3 / min(seconds(sgemm, 1.0, square, square) for _ in range(3))
    print(f"Peak: {peak / 1e9:.0f} GFLOP/s")
    wgcna.ours(wgcna.inputs(*wgcna.WARM_UP))
    data = wgcna.inputs(161, genes)
    times = {"The overlap": seconds(topological_overlap, data["x"], 7)}
    times["All of WGCNA"] = seconds(wgcna.ours, data)
    for name, spent in times.items():
        print(f"{name}, {genes:,} genes: {spent:.1f} s, {genes**3 / spent / peak:.0%} of the peak")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*map(int, sys.argv[1:]))
