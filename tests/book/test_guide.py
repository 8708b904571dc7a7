"""The guide's `bash` blocks are run. Its `console` blocks need a network, real data or hours."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from oncorepro.cli import app
from oncorepro.run.chapters import ROOT, Chapter
from oncorepro.run.inputs import simulated_cohorts
from oncorepro.run.simulated import write_simulated

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("book/guide/*.md"))]


def blocks(page, kind):
    return re.findall(rf"^```{kind}\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "bash")], ids=lambda p: p.stem)
def test_the_commands_run(page, tmp_path):
    write_simulated(tmp_path / "sim")
    cohort = simulated_cohorts(Chapter("signature-audit"))["discovery"][0]
    cohort.expression.T.to_csv(tmp_path / "expression.csv")
    cohort.samples.to_excel(tmp_path / "samples.xlsx")
    (tmp_path / "genes.txt").write_text("\n".join(cohort.truth["genes"]))
    (tmp_path / "notebooks").symlink_to(ROOT / "notebooks")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(blocks(page, "bash"))
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-3000:]


def test_the_other_commands_name_real_targets_and_options():
    lines = [
        shlex.split(line.removeprefix("$ "), comments=True)
        for page in PAGES
        for block in blocks(page, "console")
        for line in block.replace("\\\n", " ").splitlines()
        if line.removeprefix("$ ").startswith("oncorepro ")
    ]
    assert lines
    for _, *words in lines:
        command = get_command(app)
        while words and hasattr(command, "commands") and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        options = {name for each in command.params for name in each.opts + each.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= options
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.M)
    assert set(re.findall(r"(?:`|^)make ([a-z-]+)", text, re.M)) <= set(targets)


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    write_simulated(tmp_path / "sim")
    monkeypatch.chdir(tmp_path)
    exec(blocks(ROOT / "book/guide/api.md", "python")[0], {})
    assert capsys.readouterr().out.startswith(("0.9", "1.00"))
