"""`DATA=paper` when things go wrong. The notebooks and Sphinx are replaced; all else is real."""

import gzip
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from oncorepro.cli import app
from oncorepro.data.sources import cache
from oncorepro.data.sources.bases import fetch_base
from oncorepro.data.sources.gaps import Gaps
from oncorepro.errors import InputError, RunError
from oncorepro.run import book, inputs, parameters
from oncorepro.run.chapters import Chapter, chapter_names
from oncorepro.run.plan import plan

CHAPTERS = set(chapter_names()) - {"signature-census"}
COLON = "colon-signature signature-audit"
LUNG = "lung-staging lessons signature-builder"
# The chapters that cannot be built without a file, stated apart from the catalogue.
NEEDED_BY = {
    r"GSE(66229|19826|27342|29272|54129)_series": "gastric-diagnosis",
    r"GSE62254|GSE15459|41467|TCGA-STAD|gencode.v36": "gastric-prognosis",
    r"gene_exp_part|AOD_IOA": "cisplatin-resistance",
    r"TCGA-GTEx|TcgaTarget|gencode.v23|TCGA-COAD": COLON,
    r"TCGA-LUAD.(star|clinical)|gencode.v36": LUNG,
    r"TCGA-LUAD.survival": "lessons signature-builder",
}


@pytest.fixture
def build(server, tmp_path, monkeypatch):
    """Runs `oncorepro build --data paper`. `shown` has the fresh chapters on its site."""

    def execute(chapter, values, out, *_):
        if chapter.name in run.failing:
            raise RunError(f"{chapter.name}/audit failed.\nTraceback\nValueError: no genes")
        (out / "results.json").write_text("{}")
        (out / ".oncorepro").mkdir()
        run.values[chapter.name] = values

    def run(*words):
        words = ["build", "--data", "paper", "--out", str(tmp_path / "out"), *words]
        return CliRunner().invoke(app, words, catch_exceptions=False)

    run.failing = []
    run.values = {}
    monkeypatch.setattr(book, "execute", execute)
    monkeypatch.setattr(book, "fingerprint", lambda _, values: json.dumps([values, run.failing]))
    monkeypatch.setattr(book, "read_results", lambda _: {})
    monkeypatch.setattr(book, "gaps", lambda _: [])
    monkeypatch.setattr(book, "render", lambda runs, _: setattr(run, "shown", set(runs)))
    return run


def test_a_whole_build_and_then_a_failing_chapter(build):
    assert build().exit_code == 0
    assert build.shown == CHAPTERS
    build.failing = ["gastric-diagnosis"]
    done = build()
    assert done.exit_code == 3
    assert build.shown == CHAPTERS - {"gastric-diagnosis"}
    assert "not built: gastric-diagnosis: gastric-diagnosis/audit failed. ValueError" in done.stderr


def test_failures_are_listed_together_and_cost_only_what_needs_them(server, build):
    lost = "miRCancerJune2020.txt GSE13861_series_matrix.txt.gz TCGA-LUAD.survival.tsv.gz"
    server.faults = {name: [404] for name in lost.split()}
    done = build()
    assert done.exit_code == 3
    assert build.shown == CHAPTERS - {"lessons", "signature-builder"}
    assert [Path(p).name for p in build.values["gastric-prognosis"]["validation"]] == ["gse26901"]
    missing, not_built = done.stderr.splitlines()[-1].split(" Not built: ")
    assert all(name in missing for name in ("GSE13861", "TCGA-LUAD (survival)", "miRCancer"))
    assert "lessons" in not_built
    assert not cache.cohort_folder("TCGA-LUAD").exists()
    assert build().exit_code == 0


def test_every_lost_file_of_one_cohort_is_named(server, build):
    lost = [f"TCGA-LUAD.{kind}.tsv.gz" for kind in ("clinical", "survival", "star_counts")]
    server.faults = {name: [404] for name in lost}
    done = build("--chapter", "lung-staging")
    assert done.exit_code == 3 and not build.shown
    assert all(f"Cannot download {name}" in done.stderr for name in lost)


def test_an_incomplete_build_is_not_recorded(server, build):
    server.faults["miRCancerJune2020.txt"] = [404]
    with pytest.raises(InputError, match="Nothing was built"):
        build("--chapter", "cisplatin-resistance", "--record")
    assert not build.values


def test_with_all_hosts_down_it_says_so_after_half_a_minute(server, closed_port, build):
    with pytest.raises(InputError, match="No host answers"):
        build()
    assert sum(server.pauses) == 30


@pytest.mark.slow
def test_each_chapter_accepts_its_fetched_cohorts(server):
    for name, values in plan("paper", [], {}).items():
        chapter = Chapter(name)
        declared = parameters.declared(chapter.notebooks)
        assert set(values) <= set(declared)
        assert inputs.load(chapter, values)["discovery"]


def renamed(path):
    """The file, whole, with other names for its columns or fields."""
    if path.suffix in (".xls", ".xlsx"):
        out = io.BytesIO()
        pd.read_excel(path).add_prefix("new ").to_excel(out, engine="openpyxl")
        return out.getvalue()
    if path.suffix == ".zip":
        out = io.BytesIO()
        with zipfile.ZipFile(path) as old, zipfile.ZipFile(out, "w") as new:
            new.writestr("table.tsv", old.read(old.namelist()[0]).replace(b"Gene name", b"Name"))
        return out.getvalue()
    text = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    if "series_matrix" in path.name:
        text = re.sub(rb"(?m)(^!Sample_(title|source|char|geo).*)", rb"!New\1", text)
    elif path.name.startswith("GPL"):
        text = text.replace(b"\nID\t", b"\nProbe\t")
    else:
        header, _, rest = text.partition(b"\n")
        text = re.sub(rb"[A-Za-z]", b"x", header) + b"\n" + rest
    return gzip.compress(text) if path.suffix == ".gz" else text


SPOIL = {
    "missing": lambda path: 404,
    "truncated": lambda path: path.read_bytes()[: path.stat().st_size // 2].rstrip(b"\n"),
    "renamed": renamed,
    "challenge": lambda path: "error page",
}


@pytest.mark.slow
@pytest.mark.parametrize("fault", SPOIL)
def test_each_file_in_turn(server, tmp_path, fault):
    root = tmp_path / "cache"
    catalogue = cache.catalogue()
    served = {path.name: path for path in server.root.rglob("*") if path.is_file()}
    users = {}
    for name in [*catalogue["cohorts"], *catalogue["knowledge"]]:
        shutil.rmtree(root / "downloads", ignore_errors=True)
        server.requests.clear()
        base = catalogue["knowledge"].get(name)
        made = fetch_base(name, base) if base else cache.fetch_cohort(name)
        for file in {file for file, _ in server.requests} & served.keys():
            users.setdefault(file, []).append(made)
    assert len(users) > 55
    for file, made in users.items():
        if fault == "renamed" and file.endswith((".gmt", "human.tsv")):
            continue  # These have no header.
        shutil.rmtree(root / "downloads")
        for path in made:
            path.rename(tmp_path / path.name)
        spoiled = SPOIL[fault](served[file])
        server.faults = {file: [spoiled] * 99}
        gaps = Gaps()
        planned = plan("paper", [], {}, gaps)
        lost = " ".join(names for pattern, names in NEEDED_BY.items() if re.match(pattern, file))
        assert set(planned) == CHAPTERS - set(lost.split()), file
        assert all(path.read_bytes() != spoiled for path in root.glob("downloads/*.*")), file
        is_platform = file.startswith("GPL")  # Another address has the same table.
        assert gaps.lacking != is_platform, file
        for path in made:
            assert path.exists() == is_platform, file
            shutil.rmtree(path, ignore_errors=True)
            (tmp_path / path.name).rename(path)
        (root / "downloads").mkdir(exist_ok=True)
