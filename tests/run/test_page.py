"""From what a notebook shows, to its report and its recorded files."""

import gzip
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree
from zipfile import ZipFile

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from oncorepro.report.results import read_results, write_results
from oncorepro.run import page as page_module
from oncorepro.run import prose, record, rerun, source
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.page import Page
from oncorepro.run.single_page import single_page
from oncorepro.run.stored import Stored

OLD = Path(__file__).parents[1] / "fixtures" / "format-1" / "results" / "lung-staging.json"
TABLE = pd.DataFrame({"p": [0.123456789]}, index=pd.Index(["<u>NA"], name="gene"))


@pytest.fixture
def outputs(monkeypatch):
    shown = []

    def display(data, metadata=None, **_):
        shown.append(nbformat.v4.new_output("display_data", data, metadata=metadata or {}))

    monkeypatch.setattr(page_module, "display", display)
    return shown


@pytest.fixture
def run(outputs, tmp_path):
    page = Page()
    plt.plot([0, 1], label="$<u>")
    page.figure("story", "The <u>story.", lead=True)
    page.table("shown", TABLE, "Genes.")
    page.table("saved", TABLE * 2)
    page.table("by-sample", TABLE * 3, publish=False)
    page.table("long", pd.DataFrame(np.random.default_rng(0).random((5000, 4))))
    folder = tmp_path / "run"
    for name, content in page.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    cell = nbformat.v4.new_code_cell
    cells = [
        nbformat.v4.new_markdown_cell(
            "# Q\nThe [AUC](../../book/guide/glossary.md), [a page](../../book/lessons.md)."
        ),
        cell("n_genes = 'default'", metadata={"tags": ["parameters"]}),
        cell(f"out = '{folder}'", metadata={"tags": ["injected-parameters"]}),
        cell("method()", outputs=outputs),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "audit.ipynb")
    nbformat.write(nbformat.v4.new_notebook(), folder / "reproduce.ipynb")
    results = read_results(OLD) | {"lead": page.lead, "next": ["Ask <u>someone."]}
    results["parameters"]["seed"] = 77
    results["cohorts"][0]["title"] = "<u>{ref}`a` $b$"
    results["claims"][0]["evidence"] = "shown"
    write_results(results, folder / "results.json")
    return Stored(Chapter("lung-staging"), folder, "single run")


def test_numbers_run_by_kind_and_survive_a_rerun_of_the_cell(outputs):
    page = Page()
    for name, caption in (("a", "A."), ("hidden", ""), ("b", "B."), ("a", "A.")):
        page.table(name, TABLE, caption)
    labels = [output.metadata.oncorepro.label for output in outputs]
    assert labels == ["Table 1", "", "Table 2", "Table 1"]


def test_a_figure_is_dense_a_vector_too_and_the_same_each_time(outputs):
    pages = [Page(), Page()]
    for page in pages:
        plt.plot([0, 1])
        page.figure("line", "A line.")
    assert pages[0].files == pages[1].files
    pixels = Image.open(BytesIO(pages[0].files["figures/line.png"])).width
    assert pixels >= 2 * outputs[0].metadata["image/png"]["width"] > 1000
    assert ElementTree.fromstring(pages[0].files["figures/line.svg"]).tag.endswith("svg")


def test_a_table_rests_on_the_discovery_cohort_and_on_those_it_names(outputs):
    page = Page()
    first, second, third = (SimpleNamespace(name=name) for name in ("own", "gse1", "gse12"))
    page.cohorts = {"discovery": [first], "validation": [second, third]}
    page.table("a", TABLE, "On gse12.")
    page.table("b", TABLE, "On gse12.", on=[second])
    assert [output.metadata.oncorepro.cohorts for output in outputs] == [["own", "gse12"], ["gse1"]]


def test_the_report_is_one_file_with_nothing_of_the_senders(run):
    markup = single_page(run, ["seed"])
    soup = BeautifulSoup(markup, "html.parser")
    assert str(run.folder) not in markup and "'default'" not in soup.get_text()
    assert not soup.find("u") and "Ask <u>someone." in soup.get_text()
    assert "<u>{ref}`a` $b$" in soup.get_text()
    assert all(node["src"].startswith("data:") for node in soup.select("[src]"))
    assert "seed: 77" in soup.find("h2", string="Settings").find_next("ul").get_text()
    assert "interpret" in soup.get_text()
    assert soup.select_one(".oncorepro-first img")
    assert soup.select_one("a.oncorepro-evidence")["href"] == "#table-shown"
    assert soup.find("a", string="AUC")["href"] == "#term-AUC"
    for link in (node["href"] for node in soup.select("a[href]")):
        if link.startswith("#"):
            assert soup.find(id=link[1:])
        else:
            assert link.startswith(("data:", "https:")) or (run.folder / link).exists()


@pytest.mark.parametrize(("name", "held"), [("shown", True), ("saved", True), ("by-sample", False)])
def test_the_report_holds_no_values_by_sample(run, name, held):
    content = b64encode((run.folder / "tables" / f"{name}.csv").read_bytes()).decode()
    assert (content in single_page(run, [])) == held


def test_a_recording_keeps_the_publishable_tables_small(run, tmp_path):
    target = tmp_path / "recorded"
    (target / "tables").mkdir(parents=True)
    (target / "tables" / "stale.csv").touch()
    record.store(run, target)
    names = sorted(path.name for path in (target / "tables").iterdir())
    assert names == ["long.csv.gz", "saved.csv", "shown.csv"]
    assert (target / "tables" / "shown.csv").read_text() == "gene,p\n<u>NA,0.12346\n"
    assert str(run.folder) not in (target / "audit.ipynb").read_text()
    recorded = Stored(run.chapter, target)
    long = recorded.published_table(recorded.exhibits[-1])
    assert long == gzip.decompress((target / "tables" / "long.csv.gz").read_bytes())
    assert len(long.splitlines()) == 5001


def test_a_simulated_run_is_recorded_as_its_results_alone(run, tmp_path, monkeypatch):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "results").mkdir()
    folder = run.folder.rename(tmp_path / "results" / "lung-staging")
    monkeypatch.setattr(Chapter, "folder", project)
    record.record({"lung-staging": {}}, tmp_path)
    assert [path.name for path in project.iterdir()] == ["simulated.json"]
    assert read_results(project / "simulated.json") == read_results(folder / "results.json")


def test_the_command_of_a_page_gives_its_own_cohorts_and_settings(run):
    run.results["parameters"]["discovery"] = ["my cohort"]
    command = rerun.as_run(run)
    assert "--discovery 'my cohort'" in command and "-p seed 77" in command


@pytest.mark.parametrize("name", chapter_names())
def test_each_chapter_has_what_its_report_takes_from_the_book(name):
    chapter = Chapter(name)
    assert prose.title(prose.opening_page(chapter))
    method = prose.method_sections(chapter)
    assert "{result}" not in method  # That is a number of the book's run, not of the user's.
    if chapter.paper:
        assert "interpret" in method and prose.citation(chapter)["title"]


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@example.org:lab/book.git", "https://example.org/lab/book"),
        ("ssh://git@example.org:2222/lab/book.git", "https://example.org/lab/book"),
        ("https://me:token@example.org/lab/book.git/", "https://example.org/lab/book"),
        ("/home/me/book.git", ""),
        ("C:/book", ""),
        ("", ""),
    ],
)
def test_a_remote_becomes_a_link_with_no_secret(remote, address):
    assert source.web_address(remote) == address


def test_the_archive_of_a_plain_copy_leaves_out_the_users_files(tmp_path, monkeypatch):
    for name in ("pyproject.toml", "notebooks/a/audit.py", "notebooks/a/mine.csv", "mine.csv"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(source, "ROOT", tmp_path)
    source.write_archive(tmp_path / "source.zip")
    names = ZipFile(tmp_path / "source.zip").namelist()
    assert names == ["oncorepro/notebooks/a/audit.py", "oncorepro/pyproject.toml"]
