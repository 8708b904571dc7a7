"""The key verdicts in a world where the paper is right, and on other samples."""

from dataclasses import replace

import pandas as pd
import pytest

from oncorepro.data.read import write_cohort
from oncorepro.data.simulate.knowledge import write_knowledge
from oncorepro.errors import InputError
from oncorepro.methods.combat import merge
from oncorepro.papers.cisplatin_resistance import claims
from oncorepro.papers.cisplatin_resistance.audit import transfers
from oncorepro.papers.cisplatin_resistance.protocol import fold_genes
from oncorepro.papers.cisplatin_resistance.simulate import TRUTH, cohorts
from oncorepro.papers.cisplatin_resistance.study import (
    databases,
    paired,
    read_panel,
    reseeded,
    swapped_trials,
)
from oncorepro.run.chapters import Chapter
from oncorepro.run.notebook import Run
from oncorepro.run.parameters import declared

CHAPTER = Chapter("cisplatin-resistance")
HUBS = ["PTGER3", "YWHAH", "CTNNB1", "ANKRD50", "EDNRB", "ACSL6", "IFNG"]


def begin(folder, accession):
    """85 arrays on five platforms, in which the paper's hubs are raised and much regulated."""
    merged = merge(cohorts(0)["discovery"])
    values = merged.expression.rename(columns=dict(zip(TRUTH["raised"], HUBS, strict=False)))
    values.loc["again"] = values.iloc[0] + 0.1 * values.iloc[1]
    samples = merged.samples.iloc[[*range(84), 0]].set_axis(values.index)
    cohort = replace(
        merged, name="arrays", expression=values, samples=samples, accession=accession, genes="all"
    )
    knowledge = write_knowledge(folder / "knowledge")
    with open(knowledge / "trrust_rawdata.human.tsv", "a") as file:
        file.writelines(f"F{k}\t{gene}\tUnknown\t0\n" for k in range(9) for gene in HUBS)
    values = {name: each.default for name, each in declared(CHAPTER.notebooks).items()}
    saved = write_cohort(replace(cohort, simulated=False, truth={}), folder / "arrays")
    values |= {"discovery": [str(saved)], "knowledge": str(knowledge), "jobs": 1}
    run = Run(CHAPTER.name, "reproduce", values | {"out": str(folder / "out")})
    return run, paired(run, run.discovery, 14)


@pytest.fixture(scope="module")
def stand_in(tmp_path_factory):
    return begin(tmp_path_factory.mktemp("stand-in"), "another")


@pytest.mark.slow
def test_where_the_paper_is_right_its_key_claims_are_reproduced(tmp_path):
    run, study = begin(tmp_path, "the paper's GEO samples")
    chosen = fold_genes(study.X, study.y, study.pairs, 100)
    seeds = reseeded(run, study, chosen, 15)
    swapped = swapped_trials(run, study, 100, 15)
    lists = [study.signature(each, 0.5) for each in swapped]
    signature = study.signature(seeds[0], 0.5)
    claims.design(run, study)
    claims.models(run, study.pairs, seeds, swapped)
    claims.genes(run, signature, lists)
    claims.networks(run, study, databases(run, study, []), signature, lists, 5, supplied=False)
    key = {claim["id"]: claim["verdict"] for claim in run.results["claims"] if claim["key"]}
    assert key == {"genes-accuracy": "reproduced", "hubs": "reproduced"}
    assert run.verdict("samples") == run.verdict("batches-mix") == "reproduced"
    assert run.verdict("recurring") == run.verdict("literature") == "not testable"


@pytest.mark.parametrize(
    "genes, supplied, verdict",
    [
        (HUBS, True, "consistent"),
        (TRUTH["lowered"], True, "inconsistent"),
        (TRUTH["lowered"], False, "not testable"),
    ],
)
def test_on_other_samples_only_a_supplied_list_can_contradict_the_hubs(
    stand_in, genes, supplied, verdict
):
    run, study = stand_in
    links = databases(run, study, [])
    claims.networks(run, study, links, pd.Series("up", genes), [], 5, supplied)
    assert run.verdict("hubs") == verdict


def test_a_panel_is_read_from_entries_or_a_file(stand_in, tmp_path):
    files = {
        "table.csv": "gene,direction\nIFNG,up\nYWHAH,down\n",
        "sets.gmt": "up\t\tIFNG\nDOWN\t\tYWHAH\n",
    }
    panels = [["up:IFNG", "Down:YWHAH"]]
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        panels.append([str(tmp_path / name)])
    for panel in panels:
        assert read_panel(*stand_in, panel).to_dict() == {"IFNG": "up", "YWHAH": "down"}
    assert read_panel(*stand_in, ["IFNG"]).to_dict() == {"IFNG": "no direction"}
    with pytest.raises(InputError, match="up:GENE"):
        read_panel(*stand_in, ["high:IFNG"])


def test_normalising_does_not_pass_another_scale_off_as_the_same(stand_in, monkeypatch):
    run, study = stand_in
    modes = []
    for shift in 0, 30:
        moved = replace(study.cohort, expression=study.cohort.expression + shift)
        monkeypatch.setattr(run, "validation", [moved])
        (transfer,) = transfers(run, study, study.X.columns)
        modes.append(transfer.mode(HUBS))
    assert modes == ["frozen", "cohort-adapted"]


def test_a_cohort_of_lines_seen_before_is_left_out(stand_in, monkeypatch):
    run, study = stand_in
    panel = cohorts(0)["validation"][0]
    seen = replace(panel, samples=panel.samples.assign(cell_line="A549"))
    monkeypatch.setattr(run, "discovery", [seen])
    monkeypatch.setattr(run, "validation", [seen])
    assert not list(transfers(run, study, study.X.columns))
    assert "seen before" in run.results["skipped"][-1]["reason"]
