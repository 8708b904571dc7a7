"""`oncorepro run` and plain papermill, end to end."""

import json
import subprocess
import sys
from dataclasses import replace
from zipfile import ZipFile

import jupytext
import papermill
import pytest

from oncorepro.data.read import write_cohort
from oncorepro.papers.lung_staging.simulate import cohort
from oncorepro.run.chapters import ROOT, Chapter

COMMAND = [sys.executable, "-c", "from oncorepro.cli import main; main()"]
SMALL = ["-p", "max_features", "5", "-p", "jobs", "1"]


def oncorepro(*words, **options):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["lung-stagin"], "Did you mean 'lung-staging'"),
        (["lung-staging", "-p", "ngenes", "5"], "Did you mean 'n_genes'"),
        (["lung-staging", "-p", "n_genes"], "-p NAME VALUE"),
        (["lung-staging", "--discovery", "absent"], "no folder"),
    ],
)
def test_bad_input_is_one_message_before_anything_runs(words, message, tmp_path):
    done = oncorepro("run", "--out", tmp_path / "out", *words)
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_users_text_stays_text_and_a_failed_run_keeps_the_last_one(tmp_path):
    data, out = cohort("x", 3, signal=0), tmp_path / "{out}"
    names = data.expression.rename(columns=lambda gene: f"=<u>${gene}$")
    data = replace(data, expression=names, title="<u>{ref}`a` $b$", truth={})
    folder = write_cohort(data, tmp_path / 'it\'s {a} "b"')
    done = oncorepro("run", "lung-staging", "--discovery", folder, *SMALL, "--out", out)
    assert done.returncode == 0, done.stderr
    pages = "".join(path.read_text() for path in out.rglob("*.html"))
    assert "<u>" not in pages.lower()
    assert "&lt;u&gt;{ref}`a` $b$" in pages
    assert ",'=<" in (out / "tables" / "top-features.csv").read_text()
    before = (out / "results.json").read_text()
    assert json.loads(before)["headline"]["leak_free"] < 0.35  # The stages are noise.

    small = write_cohort(data.take(data.samples.index[55:]), tmp_path / "small")
    done = oncorepro("run", "lung-staging", "--discovery", small, "--out", out)
    assert done.returncode == 1
    assert "10 samples with `group` = normal" in done.stderr
    assert "Traceback" not in done.stderr
    assert (out / "results.json").read_text() == before


@pytest.mark.slow
def test_plain_papermill_converts_values_and_refuses_unknown_names(tmp_path):
    notebook = jupytext.read(Chapter("lung-staging").notebooks[0])
    given = {"out": str(tmp_path), "jobs": 1, "max_features": "6"}
    papermill.execute_notebook(notebook, None, given, progress_bar=False)
    assert json.loads((tmp_path / "results.json").read_text())["parameters"]["max_features"] == 6
    with pytest.raises(papermill.PapermillExecutionError, match="Did you mean 'n_genes'"):
        papermill.execute_notebook(notebook, None, given | {"ngenes": 5}, progress_bar=False)


@pytest.mark.slow
def test_a_wheel_builds_the_book_away_from_the_checkout(tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    page = tmp_path / "site/oncorepro/_book/book/signature-audit.md"
    page.write_text(page.read_text() + "\nFrom the wheel.\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.delenv("CI", raising=False)
    words = ["build", "--chapter", "signature-audit", "-p", "jobs", "1"]
    first, second = oncorepro(*words, cwd=tmp_path), oncorepro(*words, cwd=tmp_path)
    assert first.returncode == 0, first.stderr
    assert "up to date" in second.stderr and "up to date" not in first.stderr
    html = (tmp_path / "_build/html/book/signature-audit.html").read_text()
    assert "From the wheel." in html and "Simulated data" in html


@pytest.mark.slow
def test_an_interrupted_run_stops_quietly_and_writes_nothing(tmp_path):
    command = [*COMMAND, "run", "lung-staging", *SMALL, "--out", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            if "lung-staging/audit" in line:  # The first notebook has written its results.
                break
        process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
