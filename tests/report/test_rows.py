import matplotlib.pyplot as plt
import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.held_out import HeldOut
from oncorepro.audit.metrics import Estimate
from oncorepro.audit.resampling import stack_folds
from oncorepro.folds import patient_folds
from oncorepro.outcomes import Classes
from oncorepro.plots.audit import ladder
from oncorepro.report.ledger import Ledger
from oncorepro.report.rows import control_table, p_words, table_of

CONTROL = Control([0.4, 0.5, 0.9], 0.8)


def test_every_kind_of_result_becomes_a_row_of_a_ladder():
    rows = {("A", "x"): Estimate(0.7, 0.6, 0.8), ("A", "y"): None, ("B", "x"): 0.3}
    table = table_of(rows | {("B", "z"): CONTROL}, "section", "protocol")
    assert table["value"].to_dict() == {("A", "x"): 0.7, ("B", "x"): 0.3, ("B", "z"): 0.5}
    ax = ladder(table, "AUC")
    assert [label.get_text() for label in ax.get_yticklabels()] == ["x", "x", "z"]
    assert [text.get_text() for text in ax.texts] == ["A", "B"]
    plt.close(ax.figure)
    assert table_of({}, "model", "cohort").empty


def test_a_control_in_a_table_and_in_words():
    assert control_table({"c": CONTROL}).loc["c", ["ours", "n", "p"]].tolist() == [0.8, 3, 0.5]
    assert p_words(CONTROL) == "p = 0.5, which is borderline"
    assert p_words(Control([1] * 9, 0)) == "p = 1"


def test_the_headline_takes_results_and_reasons():
    y = pd.Series([0, 1] * 10)
    folds = patient_folds(y, None, 2)
    table = stack_folds(y, folds, [{"score": y[test]} for _, test in folds])
    held_out = HeldOut(Classes("class", ("a", "b")), y, table, folds)
    run = Ledger({"headline": {}, "skipped": [], "metrics": {}}, {}, {})
    run.headline(metric="AUC", leak_free=held_out, shuffled=CONTROL, paper="It has none.")
    run.headline(external={"other": Estimate(0.7, 0.6, 0.8)})
    low, high = run.results["headline"].pop("interval")
    assert 0.5 < low < high == 1
    wanted = {"metric": "AUC", "leak_free": 1, "shuffled": 0.5, "external": {"other": 0.7}}
    assert run.results["headline"] == wanted
    assert run.results["skipped"] == [{"step": "paper", "reason": "It has none."}]
    run.metric("joined", {("pCox", "all"): 1})
    assert run.results["metrics"]["joined"] == {"pCox / all": 1}
