import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from oncorepro.data.read import read_cohort
from oncorepro.errors import InputError
from oncorepro.methods import wgcna
from oncorepro.methods.overlap import topological_overlap

REFERENCE = Path(__file__).parents[1] / "reference/wgcna"
R = json.loads((REFERENCE / "answers.json").read_text())
X = pd.read_csv(REFERENCE / "input.csv")


def test_the_soft_threshold_table_is_rs():
    table = wgcna.soft_threshold(X)
    np.testing.assert_allclose(table, pd.DataFrame(R["soft"])[table.columns], rtol=1e-4, atol=1e-6)


@pytest.mark.parametrize("run", R["runs"], ids=lambda run: f"{run['power']}-{run['min_size']}")
def test_overlap_modules_eigengenes_and_traits_are_rs(run):
    overlap = topological_overlap(X, run["power"])
    np.testing.assert_allclose(np.diagonal(overlap, 580), run["overlap"], rtol=1e-4)
    modules = wgcna.find_modules(X, run["power"], run["min_size"], run["merge"])
    assert adjusted_rand_score(modules.unmerged, run["unmerged"]) == 1
    assert adjusted_rand_score(modules.colors, run["merged"]) == 1
    assert list(modules.colors == "grey") == [label == 0 for label in run["merged"]]
    last = modules.colors.iloc[np.argmax(run["merged"])]
    np.testing.assert_allclose(modules.eigengenes[last], run["eigengene"], atol=1e-5)
    r, p = wgcna.module_traits(modules.eigengenes, pd.DataFrame({"t": R["trait"]}))
    assert (r.loc[last, "t"], p.loc[last, "t"]) == pytest.approx((run["r"], run["p"]), rel=1e-4)


def test_modules_ignore_the_order_and_scale_of_genes():
    other = X.sample(frac=1, axis=1, random_state=0) * np.linspace(0.1, 9, X.shape[1]) + 1000
    ours = wgcna.find_modules(other, 6, 10, 0.6).colors[X.columns]
    assert adjusted_rand_score(ours, R["runs"][1]["merged"]) == 1


def test_the_power_is_the_first_that_fits_or_else_the_customary_one():
    table = pd.DataFrame({"fit": [-0.9, np.nan, 0.86, 0.95]}, [1, 2, 3, 4])
    assert wgcna.fitted_power(table, 100) == 3
    assert [wgcna.fitted_power(table, n, 0.99) for n in (10, 25, 35, 100)] == [9, 8, 7, 6]


def test_variable_genes_drop_gaps_and_constants_and_keep_their_order():
    x = pd.DataFrame({"a": [0, 2], "flat": 0.1, "gap": [9, np.nan], "b": [0, 1], "c": [0, 3]})
    assert list(wgcna.variable_genes(x)) == ["a", "b", "c"]
    assert list(wgcna.variable_genes(x, 2)) == ["a", "c"]


def test_a_trait_uses_the_samples_that_have_it():
    eigengenes = X.iloc[:, :2]
    traits = pd.DataFrame({"some": X["G3"].iloc[:9:-1], "flat": 1, "none": np.nan})
    r, _ = wgcna.module_traits(eigengenes, traits)
    np.testing.assert_allclose(r["some"], eigengenes.corrwith(traits["some"]))
    assert r[["flat", "none"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("x", "power", "message"),
    [(X.assign(G1=1), 6, "constant"), (X.iloc[:3], 6, "4 samples"), (X, 0, "power")],
)
def test_bad_input_is_refused(x, power, message):
    with pytest.raises(InputError, match=message):
        wgcna.find_modules(x, power)


def r_has_wgcna():
    ask = ["Rscript", "-e", 'quit(status = system.file(package = "WGCNA") == "")']
    return shutil.which("Rscript") and subprocess.run(ask).returncode == 0


@pytest.mark.skipif(
    not (os.environ.get("ONCOREPRO_TEST_DATA") and r_has_wgcna()),
    reason="needs R's WGCNA, and ONCOREPRO_TEST_DATA set to the folder that holds cohorts/",
)
@pytest.mark.parametrize("name", ["gse26901", "tcga-coad"])
def test_modules_of_real_expression_are_rs(name, tmp_path):
    cohort = read_cohort(Path(os.environ["ONCOREPRO_TEST_DATA"], "cohorts", name))
    x = wgcna.variable_genes(cohort.log2(), 3000)
    x.to_csv(tmp_path / "x.csv", index=False)
    shutil.copy(Path(__file__).parents[2] / "benchmarks/wgcna.R", tmp_path)
    script = """source("wgcna.R"); found <- peer(list(x = as.matrix(read.csv("x.csv"))))
    cat(found$power, found$modules, file = "answer.txt")"""
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    power, *labels = np.loadtxt(tmp_path / "answer.txt")
    assert len(set(labels)) > 3
    assert adjusted_rand_score(wgcna.find_modules(x, power).colors, labels) >= 0.99
