import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncorepro.cli import main
from oncorepro.cohort import Cohort
from oncorepro.commands.predict import predict
from oncorepro.report.models import save_model

STORED = Path(__file__).parents[1] / "fixtures/format-1"
MATRIX, SHEET = STORED / "cohort/expression.csv", STORED / "cohort/samples.csv"


@pytest.fixture
def command(monkeypatch, capsys):
    def command(*words):
        monkeypatch.setattr(sys, "argv", ["oncorepro", *map(str, words)])
        monkeypatch.setattr("signal.signal", lambda *_: None)
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, capsys.readouterr().out

    return command


def test_check_gives_the_same_facts_for_a_folder_and_for_files(command):
    facts = json.loads(command("check", STORED / "cohort", "--json")[1])
    said = "--column", "os_years=years", "--value", "os_event:1=alive,2=dead", "--json"
    loose = json.loads(command("check", "--expression", MATRIX, "--samples", SHEET, *said)[1])
    assert facts.pop("digest") == loose["digest"]
    assert "Column `years` was read as `os_years`." in facts.pop("notes")
    assert facts == {
        "samples": 3, "genes": 2, "scale": "log2", "groups": {"tumor": 3},
        "stages": {"I": 1, "II": 1, "III": 1}, "events": 1, "median_os_months": 30,
    }  # fmt: skip


def test_check_lists_absent_genes(command):
    assert "Absent: NOPE." in command("check", STORED / "cohort", "--genes", "genea,NOPE")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check"], "Give a cohort folder"),
        (["check", STORED], "no expression file"),
        (["check", "--expression", MATRIX, "--samples", SHEET], "meaning of 2"),
        (["check", MATRIX, "--value", "dead"], "Write it as in"),
        (["predict", SHEET, "--expression", MATRIX], "not a saved model"),
        (["predict", STORED / "model.json", "--expression", MATRIX], "needs stage"),
    ],
)
def test_bad_input_is_one_message_and_a_failure(command, words, message):
    status, printed = command(*words)
    assert message in status and "\n" not in status and not printed


def test_predict_keeps_names_as_text_and_spares_other_files(command, tmp_path):
    matrix, sheet, out = (tmp_path / f"{name}.csv" for name in ("matrix", "sheet", "scores"))
    matrix.write_text("id,GENEA,GENEB\n=1+1,9.5,7\n")
    sheet.write_text("sample,stage\n=1+1,III\n")
    words = "predict", STORED / "model.json", "--expression", matrix, "--samples", sheet, "--out"
    assert command(*words, out)[0] == command(*words, out)[0] == 0
    scores = pd.read_csv(out, index_col="sample")
    assert scores.loc["'=1+1", "linear_predictor"] == pytest.approx(1.5)
    assert "not a file of scores" in command(*words, matrix)[0]
    assert matrix.read_text().startswith("id,")


def test_every_sheet_is_read_and_what_was_left_out_is_told(command, tmp_path):
    (tmp_path / "a.csv").write_text("sample,group\nS1,tumor\nS2,tumor\n")
    (tmp_path / "b.csv").write_text("sample,rfs_days,rfs_event\nS1,30,1\nS2,60,0\n")
    sheets = "--samples", tmp_path / "a.csv", "--samples", tmp_path / "b.csv"
    facts = json.loads(command("check", "--expression", MATRIX, *sheets, "--json")[1])
    assert facts["groups"] == {"tumor": 2}
    assert facts["other_events"] == {"rfs": 1}
    assert facts["unmatched"] == 1
    assert "1 left out, as they are not in the sheet: S3." in facts["notes"]


@pytest.mark.parametrize("shift", [0, 1.5])
def test_predict_scores_a_shifted_cohort_and_says_so(shift, tmp_path, capsys):
    levels = np.linspace(6, 12, 20)
    values = pd.DataFrame(np.random.default_rng(0).normal(levels, 1, (100, 20))).add_prefix("G")
    values = values.add_prefix("S", axis=0)
    training = Cohort("first", values[:50], pd.DataFrame(index=values.index[:50]), "log2")
    save_model(tmp_path / "model.json", "cox", training, pd.Series(1.0, ["G0", "G1"]), "risk")
    (values[50:] + shift).T.to_csv(tmp_path / "new.csv")
    predict(tmp_path / "model.json", tmp_path / "new.csv", scale="log2")
    printed = capsys.readouterr()
    assert len(printed.out.splitlines()) == 51
    assert ("are shifted" in printed.err) == bool(shift)
