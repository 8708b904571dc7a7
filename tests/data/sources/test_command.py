import pytest
from typer.testing import CliRunner

from oncorepro.commands.data import app
from oncorepro.data.read import read_cohort
from oncorepro.errors import InputError


def data(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture
def uncatalogued(server, tmp_path, monkeypatch):
    (tmp_path / "empty.yml").write_text("{cohorts: {}, knowledge: {}, chapters: {}}")
    monkeypatch.setenv("ONCOREPRO_CATALOGUE", str(tmp_path / "empty.yml"))


def test_the_list_shows_what_is_cached(server):
    data("fetch", "gse19826")
    assert [line.split()[0] for line in data().splitlines() if " cached " in line] == ["GSE19826"]


def test_any_series_is_shown_and_then_labelled(uncatalogued, tmp_path):
    assert "tissue type\n    12  " in data("show", "GSE19826")
    groups = ["--tumor", "gastric cancer tissue", "--normal", "noncancer tissue"]
    groups += ["--normal", "normal gastric tissue", "--column", "batch=lab"]
    data("fetch", "GSE19826", "--label", "tissue type", *groups, "--out", tmp_path / "mine")
    samples = read_cohort(tmp_path / "mine").samples
    assert samples["group"].value_counts().to_dict() == {"normal": 15, "tumor": 12}
    assert set(samples["batch"]) == {"one"}


def test_any_tcga_project_works(uncatalogued):
    assert read_cohort(data("fetch", "TCGA-READ").strip()).labels.sum() == 166


def test_a_series_on_two_platforms_needs_one_named(uncatalogued):
    with pytest.raises(InputError, match="GPL570, GPL8341"):
        data("show", "GSE15709")
    assert "10 samples" in data("show", "GSE15709", "--platform", "GPL570")
    assert "27 samples" in data("show", "GSE19826", "--platform", "GPL570")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("GSE19826 --label stage --tumor I", "The fields are: title"),
        ("GSE19826 --label lab --tumor two", "which has: one"),
        ("GSE19826 --label lab", "--label goes with"),
        ("GSE19826 --column lab", "NAME=FIELD"),
        ("GSE19826 --platform GPL96", "is on GPL570"),
        ("GSE54129 --scale linear", "not linear"),
        ("GSE62254", "log2 or log10"),
        ("GSE1", "404"),
        ("TCGA-READ --scale log2", "no option"),
        ("../GSE1", "not a GEO series"),
    ],
)
def test_bad_input_names_its_cause(uncatalogued, tmp_path, words, message):
    with pytest.raises(InputError, match=message):
        data("fetch", *words.split(), "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("words", ["fetch GSE19826 --out", "simulate"])
def test_a_folder_in_use_is_left_alone(server, tmp_path, words):
    (tmp_path / "samples.csv").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        data(*words.split(), tmp_path)
    assert (tmp_path / "samples.csv").read_text() == "mine"
