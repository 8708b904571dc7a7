from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from oncorepro.cli import app
from oncorepro.data.read import write_cohort
from oncorepro.papers.colon_signature.simulate import cohorts
from oncorepro.report.results import gaps, read_results


@pytest.mark.slow
def test_a_small_cohort_of_groups_alone_and_none_of_the_genes_leaves_no_gap(tmp_path):
    first, *_, tumours = (each[-1] for each in cohorts().values())
    few = first.take(first.samples.index[:24])
    values = np.log2(few.expression.iloc[:, 325:345] + 1)
    bare = replace(few, expression=values, samples=few.samples[["group"]], scale="log2", truth={})
    arguments = ["run", "colon-signature", "--out", tmp_path / "out", "--no-html"]
    for role, cohort in {"discovery": bare, "validation": tumours}.items():
        arguments += [f"--{role}", write_cohort(replace(cohort, simulated=False), tmp_path / role)]
    arguments += ["-p", "effort", "quick", "-p", "jobs", "1"]
    done = CliRunner().invoke(app, list(map(str, arguments)))
    assert done.exit_code == 0, done.exception
    results = read_results(tmp_path / "out" / "results.json")
    assert not gaps(results)
    assert "signature tells tumour from normal" in results["conclusion"]
    assert {claim["verdict"] for claim in results["claims"]} == {"not testable"}
    assert results["headline"]["external"] is None
