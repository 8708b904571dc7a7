"""Time what users call, as a function, a notebook and a command, on small and large inputs."""

import argparse
import json
import shutil
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import oncorepro
from benchmarks.harness import watch
from oncorepro.audit.panel import logistic
from oncorepro.cohort import Cohort
from oncorepro.data.read import write_cohort
from oncorepro.data.simulate import world
from oncorepro.papers.signature_census.simulate import formulas
from oncorepro.report.models import save_logistic
from oncorepro.run.chapters import ROLES, Chapter, chapter_names
from oncorepro.run.inputs import simulated_cohorts

FILE_SAMPLES = 200
FILE_GENES = 20_000
# Parameters that name genes, and the planted list that each takes.
GENE_LISTS = {
    "signature-audit": {"genes": "genes"},
    "colon-signature": {"panel": "panel", "survival_genes": "prognostic"},
}
COHORTS = "read_cohort(discovery[0]), [read_cohort(each) for each in validation]"
FUNCTIONS = {
    "signature-audit": f"audit_signatures(genes, {COHORTS})",
    "signature-builder": f"build_signature({COHORTS})",
    "check": "read_cohort(folder)",
    "predict": "load_model(model).predict(read_files(expression))",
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


def chapter_inputs(name, times, folder):
    """The parameters that run a chapter on `times` draws of its cohorts, and their size."""
    draws = [simulated_cohorts(Chapter(name), seed) for seed in range(times)]
    values = {}
    sizes = []
    for role in ROLES:
        for cohort in map(joined, zip(*(draw.get(role, []) for draw in draws), strict=True)):
            values.setdefault(role, []).append(str(write_cohort(cohort, folder / cohort.name)))
            sizes.append(cohort.expression.shape)
    truth = draws[0]["discovery"][0].truth
    for parameter, planted in GENE_LISTS.get(name, {}).items():
        values[parameter] = truth[planted]
    if name == "signature-census":
        formulas().to_csv(folder / "formulas.csv", index=False)
        values["genes"] = [str(folder / "formulas.csv")]
    if name.startswith("signature"):
        values["effort"] = "standard"  # As their functions have it.
    return values, f"{sum(n for n, _ in sizes):,} x {sizes[0][1]:,}"


def pairs_inputs(folder):
    """The parameters of the cisplatin chapter on 60 pairs, with 20 of 4,000 genes raised."""
    rng = np.random.default_rng(0)
    samples = world.sample_table("bench", paired=60)
    samples["group"] = samples["group"].map({"normal": "sensitive", "tumor": "resistant"})
    values = rng.normal(size=(len(samples), 4000)) + rng.normal(8, 2, 4000)
    values[samples["group"] == "resistant", :20] += 0.7
    table = pd.DataFrame(values, samples.index).add_prefix("GENE")
    saved = write_cohort(Cohort("bench", table, samples, "log2"), folder / "pairs")
    return {"discovery": [str(saved)], "effort": "standard"}, f"{len(table)} x {table.shape[1]:,}"


def file_inputs(times, folder):
    """A genome-wide CSV file and a model of ten of its genes, and the file's size."""
    samples = world.sample_table("bench", paired=FILE_SAMPLES * times // 2)
    values = np.random.default_rng(0).normal(8, 1.5, (len(samples), FILE_GENES)).round(3)
    table = pd.DataFrame(values, samples.index).add_prefix("GENE")
    paths = {"folder": folder, "model": folder / "m.json", "expression": folder / "expression.csv"}
    matrix = pa.Table.from_pandas(table.T.reset_index(names="gene"))
    csv.write_csv(matrix, paths["expression"], csv.WriteOptions(quoting_style="none"))
    samples.to_csv(folder / "samples.csv")
    cohort = Cohort("bench", table, samples, "log2")
    genes = list(table.columns[:10])
    save_logistic(paths["model"], logistic().fit(table[genes], cohort.labels), cohort, genes)
    return {name: str(path) for name, path in paths.items()}, f"{len(table):,} x {FILE_GENES:,}"


def inputs(name, times, folder):
    """The chapter or command of a case, what it is given, and the size of that."""
    if name == COLON:
        return "colon-signature", *chapter_inputs("colon-signature", 8, folder)
    if name == CISPLATIN:
        return "cisplatin-resistance", *pairs_inputs(folder)
    if name in chapter_names():
        return name, *chapter_inputs(name, times, folder)
    return name, *file_inputs(times, folder)


def script(name):
    return shutil.which(name, path=sysconfig.get_path("scripts"))


def calls(name, values, folder):
    """The words that start each interface which this chapter or command has."""
    found = {}
    if name in FUNCTIONS:
        used = ", ".join(each for each in oncorepro.__all__ if each in FUNCTIONS[name])
        code = f"from oncorepro import {used}; globals().update({values!r}); {FUNCTIONS[name]}"
        found["function"] = [sys.executable, "-c", code]
    if name.startswith("signature"):
        notebook = Chapter(name).notebooks[0].with_suffix(".ipynb")
        given = json.dumps(values | {"out": str(folder / "notebook")})
        executed = folder / "executed.ipynb"
        found["notebook"] = [script("papermill"), notebook, executed, "-y", given, "--log-output"]
    if name == "check":
        words = ["check", folder]
    elif name == "predict":
        words = ["predict", values["model"], "--expression", values["expression"]]
    else:
        words = ["run", name, "--out", folder / "command"]
        for parameter, value in values.items():
            words += ["-p", parameter, value if isinstance(value, str) else ",".join(value)]
    return found | {"command": [script("oncorepro"), *words]}


def measure(case, times):
    """Print a line of the table for each interface, and give the number that failed."""
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        name, values, size = inputs(case, times, Path(folder))
        for interface, words in calls(name, values, Path(folder)).items():
            run = watch(words)
            figures = f"{run.seconds:.1f} | {run.silence:.1f} | {run.peak_mb:,}"
            if run.code:
                print(run.log[-2000:], file=sys.stderr)
                figures = "failed | |"
                failures += 1
            print(f"| {name} | {size} | {interface} | {figures} |", flush=True)
    return failures


def main():
    known = ["check", "predict", *chapter_names(), COLON, CISPLATIN]
    parser = argparse.ArgumentParser("python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(known)}; default: all")
    parser.add_argument("--times", nargs="+", type=int, default=[1, 10], help="default: 1 10")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"cannot time {min(unknown)}; choose from {', '.join(known)}")
    print("| Work | Samples x genes | Interface | Seconds | Longest silence (s) | Peak (MB) |")
    print("| --- | --- | --- | --: | --: | --: |")
    failures = 0
    for name in arguments.names or known:
        for times in [1] if name in (COLON, CISPLATIN) else arguments.times:
            failures += measure(name, times)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
