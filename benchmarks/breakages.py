"""Whether the checks notice a broken method, reader or default: `python -m benchmarks.breakages`.

Each breakage is made alone, in a temporary copy, and must fail the part of `.ci/run` that is named
beside it, with no real data. Name some breakages to make only those. With `--data FILE`, each must
instead fail the strict check of one short chapter on that book's cohorts.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
COPIED = ["src", "tests", "benchmarks", "notebooks", "book"]
SHORT_CHAPTER = "signature-audit"


class Breakage(NamedTuple):
    """`right` becomes `wrong` in `file`. `check` is a path in tests/, or the name of a chapter."""

    file: str
    right: str
    wrong: str
    check: str


def source(file, right, wrong, tests):
    return Breakage(f"src/oncorepro/{file}.py", right, wrong, f"tests/{tests}")


BREAKAGES = {
    "combat-variance": source(
        "methods/combat", "squares / (n - 1)", "squares / n", "methods/test_combat.py"
    ),
    "cox-ties": source(
        "methods/cox", "self.first) / self.tied", "self.first) * 0.0", "methods/test_cox.py"
    ),
    "fisher-weights": source(
        "methods/ranking",
        "sizes[i] * sizes[j] / sum(sizes)",
        "sum(sizes) / 4",
        "methods/test_ranking.py",
    ),
    "c-index-weights": source(
        "methods/concordance", "/ followed**2", "/ followed", "audit/test_survival.py"
    ),
    "tmm-trim": source(
        "methods/tmm",
        "_central(ratio, 0.3)",
        "_central(ratio, 0.25)",
        "methods/test_differential.py",
    ),
    "held-out-interval": source(
        "audit/held_out", "(1 + 1.3 * unsteady)", "(1 + 0.3 * unsteady)", "audit/test_held_out.py"
    ),
    "bootstrap-level": source("audit/metrics", "[2.5, 97.5]", "[5, 95]", "audit/test_metrics.py"),
    "folds-part-patients": source(
        "folds",
        "codes = patient_codes(y, patients)\n    classes",
        "codes = patient_codes(y, None)\n    classes",
        "audit/test_resampling.py",
    ),
    "last-row": source(
        "data/matrix",
        '"".join(lines), layout',
        '"".join(lines[:-1] or lines), layout',
        "data/test_matrices.py",
    ),
    "days-to-months": source(
        "data/endpoints", '"days": 12 / 365.25', '"days": 12 / 365', "data/test_exact_values.py"
    ),
    "days-of-a-table": source(
        "methods/outcome", '"days": 12 / 365.25', '"days": 1 / 30', "test_outcomes.py"
    ),
    "probe-collapse": source(
        "data/probes", ".to_numpy()).mean()", ".to_numpy()).median()", "data/test_exact_values.py"
    ),
    "repeated-genes": source(
        "data/genes", "else rows.mean()", "else rows.median()", "data/test_exact_values.py"
    ),
    "event-coding": source(
        "data/clinical", '|false|no|n": 0', '|false|no|n": 0, "2": 1', "data/test_sheets.py"
    ),
    "censored-is-dead": source(
        "data/clinical",
        'r"1([.,]0+)?|true',
        'r"censored|1([.,]0+)?|true',
        "data/test_exact_values.py",
    ),
    "effort-shuffles": source("audit/effort", '"paper": 199', '"paper": 99', "test_defaults.py"),
    "effort-panels": Breakage(
        "src/oncorepro/audit/effort.py", "panels=50,", "panels=40,", SHORT_CHAPTER
    ),
    "zero-filter-default": source(
        "methods/normalise",
        "max_fraction: float = 0.5",
        "max_fraction: float = 0.6",
        "test_defaults.py",
    ),
    "lasso-default": source(
        "methods/lasso_cox", "list[Fold] = 10", "list[Fold] = 5", "test_defaults.py"
    ),
    "notebook-default": Breakage(
        f"notebooks/{SHORT_CHAPTER}/audit.py", "= [1, 3, 5]", "= [1, 3, 4]", SHORT_CHAPTER
    ),
}


def copy_project(copy):
    for folder in COPIED:
        shutil.copytree(ROOT / folder, copy / folder)
    for file in [ROOT / "pyproject.toml", *ROOT.glob("_*.yml")]:
        shutil.copy2(file, copy)


def complaint(copy, check, data):
    """What the check says is wrong, or nothing if it passes. Any other end stops the run."""
    settings = os.environ | {"PYTHONPATH": str(copy / "src"), "CI": "true"}
    settings.pop("ONCOREPRO_TEST_DATA", None)
    if check.startswith("tests/"):
        command = [sys.executable, "-m", "pytest", "-x", "-q", "--tb=no", check]
        sign = "FAILED"
    else:
        program = shutil.which("oncorepro", path=Path(sys.executable).parent)
        command = [program, "build", "--chapter", check, "--data", data]
        sign = "left its stored results"
        settings["ONCOREPRO_CHECK"] = "1"
    done = subprocess.run(command, cwd=copy, env=settings, capture_output=True, text=True)
    if not done.returncode:
        return ""
    for line in (done.stdout + done.stderr).splitlines():
        if sign in line:
            return line.strip()
    sys.exit(f"{check} could not run:\n{done.stdout}{done.stderr}")


def complaint_when_broken(copy, breakage, data):
    text = (ROOT / breakage.file).read_text(encoding="utf-8")
    if text.count(breakage.right) != 1:
        sys.exit(f"{breakage.file} no longer has {breakage.right!r} once. Update the list.")
    (copy / breakage.file).write_text(text.replace(breakage.right, breakage.wrong), "utf-8")
    found = complaint(copy, breakage.check, data)
    shutil.copy2(ROOT / breakage.file, copy / breakage.file)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(BREAKAGES))
    parser.add_argument("--data", type=Path, help="a book file of real cohorts")
    asked = parser.parse_args()
    if unknown := set(asked.names) - set(BREAKAGES):
        parser.error(f"There is no breakage {min(unknown)}.")
    data = str(asked.data.resolve()) if asked.data else "simulated"
    survivors = []
    sound = set()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        copy_project(copy)
        for name in asked.names or BREAKAGES:
            breakage = BREAKAGES[name]
            if asked.data:
                breakage = breakage._replace(check=SHORT_CHAPTER)
            if breakage.check not in sound and (found := complaint(copy, breakage.check, data)):
                sys.exit(f"With nothing broken: {found}")
            sound.add(breakage.check)
            found = complaint_when_broken(copy, breakage, data)
            print(f"{name}: {found or 'SURVIVED ' + breakage.check}", flush=True)
            if not found:
                survivors.append(name)
    if survivors:
        sys.exit(f"Not noticed: {', '.join(survivors)}")


if __name__ == "__main__":
    main()
