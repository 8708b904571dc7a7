"""Time the commands that users call, on small simulated cohorts and on ten times the samples."""

import argparse
import shutil
import sys
import sysconfig
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import watch
from oncorepro.audit.panel import logistic
from oncorepro.cohort import Cohort
from oncorepro.data.read import write_cohort
from oncorepro.data.simulate import world
from oncorepro.report.models import save_logistic
from oncorepro.run.chapters import ROLES, Chapter, chapter_names
from oncorepro.run.inputs import simulated_cohorts

FILE_SAMPLES, FILE_GENES = 200, 20_000
# Parameters that name genes, and the planted list that each takes.
GENE_LISTS = {
    "signature-audit": {"genes": "genes"},
    "colon-signature": {"panel": "panel", "survival_genes": "prognostic"},
}
# Large runs of one size each.
COLON = "colon-3440-samples"
CISPLATIN = "cisplatin-60-pairs"


def joined(draws):
    """Several draws of one simulated cohort as one cohort, with each draw's own patients."""
    values, tables = [], []
    for k, cohort in enumerate(draws):
        table = cohort.samples.assign(patient=cohort.patients + f"-{k}")
        tables.append(table.add_suffix(f"-{k}", axis=0))
        values.append(cohort.expression.add_suffix(f"-{k}", axis=0))
    return replace(draws[0], expression=pd.concat(values), samples=pd.concat(tables), truth={})


def chapter_call(name, times, folder):
    """The arguments that run a chapter on `times` draws of its cohorts, and their size."""
    draws = [simulated_cohorts(Chapter(name), seed) for seed in range(times)]
    arguments, sizes = ["run", name, "--out", folder / "out"], []
    for role in ROLES:
        for cohort in map(joined, zip(*(draw.get(role, []) for draw in draws), strict=True)):
            arguments += [f"--{role}", write_cohort(cohort, folder / role / cohort.name)]
            sizes.append(cohort.expression.shape)
    truth = draws[0]["discovery"][0].truth
    for parameter, planted in GENE_LISTS.get(name, {}).items():
        arguments += ["-p", parameter, ",".join(truth[planted])]
    return arguments, f"{sum(n for n, _ in sizes):,} x {sizes[0][1]:,}"


def pairs_call(folder):
    """The arguments that run the cisplatin chapter on 60 pairs, with 20 of 4,000 genes raised."""
    rng = np.random.default_rng(0)
    samples = world.sample_table("bench", paired=60)
    samples["group"] = samples["group"].map({"normal": "sensitive", "tumor": "resistant"})
    values = rng.normal(size=(len(samples), 4000)) + rng.normal(8, 2, 4000)
    values[samples["group"] == "resistant", :20] += 0.7
    table = pd.DataFrame(values, samples.index).add_prefix("GENE")
    saved = write_cohort(Cohort("bench", table, samples, "log2"), folder / "pairs")
    arguments = ["run", "cisplatin-resistance", "--out", folder / "out", "--discovery", saved]
    return [*arguments, "-p", "effort", "standard"], f"{len(table)} x {table.shape[1]:,}"


def file_call(name, times, folder):
    """The arguments of `check` or `predict` on a genome-wide CSV file, and its size."""
    samples = world.sample_table("bench", paired=FILE_SAMPLES * times // 2)
    values = np.random.default_rng(0).normal(8, 1.5, (len(samples), FILE_GENES)).round(3)
    table = pd.DataFrame(values, samples.index).add_prefix("GENE")
    table.T.to_csv(folder / "expression.csv", index_label="gene")
    samples.to_csv(folder / "samples.csv")
    size = f"{len(samples):,} x {FILE_GENES:,}"
    if name == "check":
        return ["check", folder], size
    cohort, genes = Cohort("bench", table, samples, "log2"), list(table.columns[:10])
    save_logistic(folder / "model.json", logistic().fit(table[genes], cohort.labels), cohort, genes)
    return ["predict", folder / "model.json", "--expression", folder / "expression.csv"], size


def call(name, times, folder):
    """The arguments of any case, and the size of its input."""
    if name == "help":
        return ["--help"], ""
    if name == COLON:
        return chapter_call("colon-signature", 8, folder)
    if name == CISPLATIN:
        return pairs_call(folder)
    return (chapter_call if name in chapter_names() else file_call)(name, times, folder)


def measure(name, times):
    """One line of the table, and whether the command succeeded."""
    program = shutil.which("oncorepro", path=sysconfig.get_path("scripts"))
    with tempfile.TemporaryDirectory() as folder:
        arguments, size = call(name, times, Path(folder))
        start = time.perf_counter()
        code, log, peak = watch([program, *arguments])
        seconds = time.perf_counter() - start
    if code:
        print(log[-2000:], file=sys.stderr)
    command = f"run {arguments[1]}" if arguments[0] == "run" else arguments[0]
    return (
        f"| `{command}` | {size} | {'failed' if code else f'{seconds:.2f}'} | {peak:,} |",
        not code,
    )


def main():
    known = ["help", "check", "predict", *chapter_names(), COLON, CISPLATIN]
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; default: all")
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], help="default: 1 10")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"cannot time {min(unknown)}; choose from {', '.join(known)}")
    print("| Command | Samples x genes | Seconds | Peak (MB) |\n| --- | --- | --: | --: |")
    failures = 0
    for name in arguments.names or known:
        for times in [1] if name in ("help", COLON, CISPLATIN) else arguments.times:
            line, succeeded = measure(name, times)
            failures += not succeeded
            print(line, flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
