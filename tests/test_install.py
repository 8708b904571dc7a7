import ast
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
refusal = runpy.run_path(ROOT / "install.py")["refusal"]


@pytest.mark.parametrize("minor", range(9, 17))
def test_the_installer_takes_the_pythons_that_the_package_does(minor):
    supported = f"3.{minor}" in SpecifierSet(PROJECT["requires-python"])
    assert (refusal((3, minor), "linux", "x86_64", False) == "") == supported


def test_macos_needs_openmp_only_with_the_oldest_python():
    assert "libomp" in refusal((3, 11), "darwin", "arm64", False)
    assert not refusal((3, 11), "darwin", "arm64", True)
    assert not refusal((3, 12), "darwin", "arm64", False)


def test_the_lock_meets_every_requirement_and_leaves_out_ecos():
    locked = {}
    for line in (ROOT / "requirements.lock").read_text(encoding="utf-8").splitlines():
        name, version = line.split()[0].split("==")
        locked.setdefault(name, []).append(version)
    assert "ecos" not in locked
    for text in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]:
        wanted = Requirement(text)
        if wanted.name != "oncorepro":
            assert all(each in wanted.specifier for each in locked[canonicalize_name(wanted.name)])


def imported_by(*folders):
    names = set()
    for folder in folders:
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    names.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    names.add(node.module)
    return {name.split(".")[0] for name in names} - sys.stdlib_module_names - {"oncorepro"}


def test_the_dependencies_are_what_the_package_and_notebooks_import():
    providers = packages_distributions()
    imported = {canonicalize_name(providers[name][0]) for name in imported_by("src", "notebooks")}
    wanted = [Requirement(text) for text in PROJECT["dependencies"]]
    declared = {each.name for each in wanted if not each.marker or each.marker.evaluate()}
    assert imported - declared == {"distributed"}  # The extra `dask` brings it.
    # The kernel, the site's builder and theme, and pandas' reader of workbooks.
    assert declared - imported == {"ipykernel", "jupyter-book", "sphinx-book-theme", "openpyxl"}
