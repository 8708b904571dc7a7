"""Defaults that no simulated chapter shows, as it runs at `quick` effort and passes its own."""

import inspect
import re
from pathlib import Path

import pytest

from oncorepro.audit.effort import EFFORTS
from oncorepro.audit.held_out import cross_validate
from oncorepro.audit.metrics import interval
from oncorepro.methods.combat import ComBat
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.normalise import ZeroFilter
from oncorepro.methods.pc import PCStable
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import FisherSelector, SignalToNoiseSelector
from oncorepro.methods.trees import Forest

GUIDE = Path(__file__).parents[1] / "book" / "guide"
# A program that leaves these out gets other results if one changes.
PUBLIC = {
    ZeroFilter: {"max_fraction": 0.5},
    ComBat: {"keep_outcome": False},
    FisherSelector: {"k": 10},
    SignalToNoiseSelector: {"k": 10},
    PPFS: {"alpha": 0.05, "repeats": 30, "folds": 5, "weakest_first": True, "random_state": 0},
    HubGenes: {"max_genes": 22000, "min_size": 30, "merge": 0.2, "top": 0.1, "r2": 0.85},
    LassoCox: {"cv": 10, "repeats": 1, "seed": 0},
    Forest: {"max_features": "sqrt", "min_samples_leaf": 1, "n_estimators": 100, "random_state": 0},
    CoxModel: {"ridge": 0},
    PCStable: {"alpha": 0.05},
    cross_validate: {"folds": 5, "repeats": 3, "bootstraps": 1000, "seed": 0},
    interval: {"n": 1000, "seed": 0},
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_defaults_stay(name):
    parameters = inspect.signature(name).parameters
    assert {key: parameters[key].default for key in PUBLIC[name]} == PUBLIC[name]


@pytest.mark.parametrize("level", EFFORTS)
def test_effort_buys_what_the_guide_says(level):
    text = (GUIDE / "parameters.md").read_text(encoding="utf-8")
    [row] = re.findall(rf"^\| `{level}` \|(.*)\|$", text, re.MULTILINE)
    folds, repeats, *counts = [cell.strip() for cell in row.split("|")]
    effort = EFFORTS[level]
    assert effort.folds() == int(folds.split(",")[0])
    assert effort.folds(14) == (14 if "paper's" in folds else effort.folds())
    assert effort.repeats(7) == (7 if "paper's" in repeats else int(repeats))
    assert [f"{n:,}" for n in (effort.shuffles(), effort.panels, effort.bootstraps)] == counts


def test_how_often_folds_and_splits_are_dealt():
    dealt = {level: (effort.rounds, effort.splits) for level, effort in EFFORTS.items()}
    assert dealt == {"quick": (2, 3), "standard": (5, 20), "paper": (10, 50)}
