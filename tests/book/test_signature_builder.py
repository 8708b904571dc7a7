import json
import subprocess
import sys

import pandas as pd
import pytest

from oncorepro import load_model
from oncorepro.papers.signature_builder.simulate import CARRIERS


@pytest.mark.slow
def test_the_chapter_finds_the_planted_genes_and_saves_them(tmp_path):
    command = ["run", "signature-builder", "--out", tmp_path, "-p", "jobs", "1"]
    main = "from oncorepro.cli import main; main()"
    subprocess.run([sys.executable, "-c", main, *command, "-p", "max_genes", "5"], check=True)
    results = json.loads((tmp_path / "results.json").read_text())
    assert set(CARRIERS) <= set(results["genes"]["signature"])
    assert load_model(tmp_path / "models/survival.json").genes == results["genes"]["signature"]
    assert results["metrics"]["failed_fits"] == 0
    headline = results["headline"]
    assert headline["interval"][0] > 0.55
    assert headline["as_published"] > headline["shuffled"] > 0.55
    performance = pd.read_csv(tmp_path / "tables/performance.csv")
    assert list(performance["mode"]) == ["nested", "nested", "frozen", "cohort-adapted"]
