from types import SimpleNamespace

import pandas as pd
import pytest

from oncorepro.errors import InputError
from oncorepro.papers.gastric_prognosis import screen_claims
from oncorepro.papers.gastric_prognosis.power import screen_power
from oncorepro.papers.gastric_prognosis.protocol import Design, find_partner, read_panel
from oncorepro.papers.gastric_prognosis.scoring import score_calls
from oncorepro.papers.gastric_prognosis.simulate import cohorts
from oncorepro.papers.gastric_prognosis.stratification import Ends


def test_partners():
    given = cohorts()
    spare = given["discovery"][1:]
    others = spare + given["validation"]
    assert find_partner("best", "", others, spare) == "sim-counts"
    assert find_partner("best", "SIM-external", others, spare) == "sim-external"
    assert find_partner("best", "none", others, spare) == find_partner("best", "", others, []) == ""
    with pytest.raises(InputError, match="Choose from: sim-counts"):
        find_partner("best", "typo", others, spare)


def test_hits():
    table = pd.DataFrame(
        {"p": [0.001, 0.002, 0.04], "fdr": [0.01, 0.01, 0.2], "log2fc": [-1, 0.9, 3]}
    )
    design = SimpleNamespace(compare=lambda *_: table, settings={"fdr": 0.05, "fold_change": 2})
    assert Design.hits(design, "cohort") == {"raw": 3, "relaxed": 2, "strict": 1}


def test_sensitivity_is_that_of_the_target():
    y = pd.DataFrame({"os_months": [5] * 5 + [18] * 3 + [70] * 15, "os_event": 1})
    risk = pd.Series([3] * 4 + [0.5] * 19)
    poorest = score_calls(Ends("poorest", 12, 24), y, risk, 2)
    best = score_calls(Ends("best", 48, 60), y, risk, 1)
    names = ["patients", "accuracy", "majority", "sensitivity", "specificity"]
    assert [poorest[name] for name in names] == [20, 0.95, 0.75, 0.8, 1]
    assert [best[name] for name in names] == [23, 19 / 23, 15 / 23, 1, 0.5]
    assert score_calls(Ends("best", 80, 90), y, risk, 1) == {}


def test_every_screen_holds_its_fdr_and_cox_needs_a_lasting_effect():
    ends = Ends("poorest", 12, 24)
    lasting, early = (
        sum(screen_power(ends, 400, scenario, seed) for seed in range(5)) / 5
        for scenario in ("lasting", "until the first cut-off")
    )
    assert (lasting["false"] < 0.1).all()
    assert lasting["power"].idxmax() == "Cox" == early["power"].idxmin()


def test_a_panel_is_entries_or_a_file_of_two_sets(tmp_path):
    training = cohorts()["discovery"][0]
    wanted = {"poorest": ["SIM0002", "SIM0001"], "best": ["SIM0003"]}
    entries = ["poorest:SIM0002", "Best: SIM0003", "poorest:SIM0001", "poorest:SIM0001"]
    assert read_panel(entries, training) == wanted
    path = tmp_path / "lists.gmt"
    path.write_text("poorest\t\tSIM0002\tSIM0001\nbest\t\tSIM0003\n")
    assert read_panel([str(path)], training) == wanted
    with pytest.raises(InputError, match="poorest:SPARC"):
        read_panel(["SIM0001"], training)
    with pytest.raises(InputError, match="lacks TYPO"):
        read_panel(["best:TYPO"], training)


@pytest.mark.parametrize(
    ("rises", "held"), [([9], None), ([9, 9], None), ([9, 9, 9], True), ([-1], False)]
)
def test_one_cohort_can_contradict_each_cohort_but_not_bear_it_out(rises, held):
    whole = {f"c{k}": rise for k, rise in enumerate(rises)}
    rise = {"first": 9, "subset": -1} | whole

    def hits(name, gap=None):
        return dict.fromkeys(["raw", "relaxed"], 5 if gap == 0 else 5 + rise[name])

    design = SimpleNamespace(first="first", comparable=list(rise), whole=list(whole), hits=hits)
    seen = screen_claims._more_hits_elsewhere(design)
    assert seen.value is held
    assert "subset: 5 to 4" in seen.note
