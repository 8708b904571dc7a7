from copy import deepcopy

import pytest

from oncorepro.errors import RunError
from oncorepro.report.results import write_results
from oncorepro.run.chapters import Chapter
from oncorepro.run.regression import STRICT, check_against_stored

STORED = {
    "format": 1,
    "cohorts": [{"role": "discovery", "name": "x", "digest": "d", "simulated": False}],
    "knowledge": None,
    "parameters": {"fdr": 0.05},
    "versions": {"numpy": "2"},
    "genes": {"signature": ["A", "B"]},
    "headline": {"leak_free": 0.7},
    "metrics": {"test": {"p": 0.04}},
    "skipped": [],
    "claims": [{"id": "a", "verdict": "reproduced", "observed": 1}],
}


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.setattr(Chapter, "folder", tmp_path)
    monkeypatch.delenv(STRICT, raising=False)
    write_results(STORED, tmp_path / "results.json")
    return lambda change: check_against_stored(Chapter("lessons"), deepcopy(STORED) | change)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"metrics": {}}, "metrics.test.p is absent"),
        ({"metrics": {"test": {"p": 0.0402}}}, "0.0402, and was 0.04"),
        ({"headline": {"leak_free": 0.7, "baseline": 0.5}}, "and was absent"),
        ({"genes": {"signature": ["A", "C"]}}, "genes.signature.1 is C"),
        ({"claims": [{"id": "a", "verdict": "consistent", "observed": 1}]}, "verdict"),
        ({"skipped": [{"step": "GSEA"}]}, "skipped"),
    ],
)
def test_a_value_that_moves_comes_or_goes_fails(check, change, message):
    check({"headline": {"leak_free": 0.700001}})
    with pytest.raises(RunError, match=message):
        check(change)


@pytest.mark.parametrize(
    "change",
    [{"parameters": {"fdr": 0.1}}, {"cohorts": [STORED["cohorts"][0] | {"digest": "other"}]}],
)
def test_other_inputs_are_announced_and_fail_a_strict_run(check, change, capsys, monkeypatch):
    check(change)
    assert "not checked against the stored results" in capsys.readouterr().err
    monkeypatch.setenv(STRICT, "1")
    with pytest.raises(RunError, match="left its stored results"):
        check(change)


def test_a_strict_run_needs_stored_results(check, monkeypatch):
    monkeypatch.setenv(STRICT, "1")
    with pytest.raises(RunError, match="no simulated.json"):
        check({"cohorts": [STORED["cohorts"][0] | {"simulated": True}]})
