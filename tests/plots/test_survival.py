import pandas as pd
from matplotlib.figure import Figure

from oncorepro.plots.survival import forest, survival_curves


def test_numbers_at_risk():
    y = pd.DataFrame({"os_months": [3, 12, 20, 30, 5, 26], "os_event": [1, 0, 1, 0, 1, 1]})
    groups = pd.Series(["high"] * 4 + ["low"] * 2)
    ax = survival_curves(y, groups, 0.031, Figure().subplots())
    assert list(ax.get_xticks()) == [0, 12, 24]
    assert [text.get_text() for text in ax.texts] == ["4", "3", "1", "2", "1", "1"]
    assert ax.get_legend().get_title().get_text() == "p = 0.031"


def test_forest_draws_an_endless_interval():
    table = pd.DataFrame({"hr": [2, 1e9], "low": [1, 0], "high": [4, float("inf")], "p": [0.05, 1]})
    ax = forest(table, ax=Figure().subplots())
    assert ax.get_xscale() == "log" and ax.get_xlim()[1] < 1000


def test_any_endpoint_is_drawn_under_its_own_name():
    y = pd.DataFrame({"rfs_years": [0.25, 1, 2, 2.5], "rfs_event": [1, 0, 1, 0]})
    ax = survival_curves(y, pd.Series(["high"] * 4), ax=Figure().subplots(), label="Relapse-free")
    assert [text.get_text() for text in ax.texts] == ["4", "3", "2"]
    assert ax.get_ylabel() == "Relapse-free"
