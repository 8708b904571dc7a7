import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncorepro.audit.controls import Control
from oncorepro.audit.metrics import Estimate
from oncorepro.errors import InputError
from oncorepro.report import html
from oncorepro.report.results import (
    gaps,
    merge,
    plain,
    read_results,
    same_run,
    write_results,
)

STORED = Path(__file__).parents[1] / "fixtures/format-1/results"
CLAIM = {"id": "a", "published": 1, "tolerance": "count", "cohorts": []}


def part(digest="d", seed=0, **fields):
    cohorts = [{"role": "discovery", "name": "x", "digest": digest}]
    blank = {
        "genes": {},
        "metrics": {},
        "headline": {},
        "claims": [],
        "skipped": [],
        "findings": [],
        "conclusion": "",
        "knowledge": None,
    }
    return (
        {"format": 1, "chapter": "c", "cohorts": cohorts, "parameters": {"seed": seed}}
        | blank
        | fields
    )


def test_values_become_plain_json():
    given = [np.float32(0.5), np.nan, pd.Series({"a": np.int64(2)}), Estimate(0.5, 0.25, 1.0)]
    assert plain(given) == [0.5, None, {"a": 2}, {"value": 0.5, "low": 0.25, "high": 1.0}]
    assert plain(Control([0.1, 0.3], 0.2))["p"] == pytest.approx(2 / 3)


def test_merging_names_what_has_neither_value_nor_reason():
    skipped = [{"step": "external", "reason": "none given"}]
    merged = merge(
        [part(metrics={"a": 1}), part(headline={"paper": 0.9}, skipped=skipped)], [CLAIM]
    )
    assert merged["metrics"] == {"a": 1}
    assert len(merged["cohorts"]) == 1
    assert {"a", "headline.leak_free"} <= set(gaps(merged))
    assert not {"headline.paper", "headline.external"} & set(gaps(merged))


def test_other_data_or_settings_are_another_run():
    assert same_run(part(), part())
    assert not same_run(part(), part(digest="e"))
    assert not same_run(part(), part(seed=1))
    assert not same_run(part(), part(knowledge="k"))


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_stored_results_of_format_1_open_whole_and_render(path):
    results = read_results(path)
    assert results == json.loads(path.read_bytes())
    assert results["cohorts"][0]["name"] in html.cohorts_table(results["cohorts"])
    assert all(claim["verdict"] in html.claims_table([claim]) for claim in results["claims"])


def test_a_later_format_is_refused(tmp_path):
    write_results(part(format=2), tmp_path / "results.json")
    with pytest.raises(InputError, match="later release"):
        read_results(tmp_path / "results.json")
