"""Set up `.venv` with the locked libraries: `python install.py`. It needs no compiler.

`python install.py lab` then adds JupyterLab. This file must run on an unsupported Python too, to
say that it is one.
"""

import os
import platform
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
OLDEST = (3, 11)
NEWEST = (3, 14)
# The last xgboost for Python 3.11 looks for OpenMP here on macOS. Later ones need none.
HOMEBREW_OPENMP = Path("/opt/homebrew/opt/libomp/lib/libomp.dylib")


def refusal(version, system, machine, has_openmp):
    """Why the locked libraries cannot run on this Python, or nothing if they can."""
    other = "Name another, as in `make PYTHON=python3.13` or `py -3.13 install.py`."
    if not OLDEST <= version <= NEWEST:
        return f"oncorepro needs Python 3.11 to 3.14, not {version[0]}.{version[1]}. {other}"
    if system == "darwin" and machine != "arm64":
        return "On macOS, oncorepro needs an arm64 Python: numba has no build for Intel."
    if system == "darwin" and version == (3, 11) and not has_openmp:
        return f"On macOS, oncorepro needs Python 3.12 to 3.14, or `brew install libomp`. {other}"
    return ""


def pip_install(*words):
    """Run the pip of `.venv`."""
    python = ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    quiet = ["--disable-pip-version-check", "--progress-bar", "off"]
    if subprocess.call([python, "-m", "pip", "install", *quiet, *words], cwd=ROOT):
        sys.exit("The install failed: pip's message is above.")


def install():
    """Make `.venv`, or bring the one that is there up to the lock."""
    made = ROOT / ".venv" / ("Scripts/pip.exe" if os.name == "nt" else "bin/pip")
    if not made.exists():
        here = (sys.version_info[:2], sys.platform, platform.machine(), HOMEBREW_OPENMP.exists())
        if refusal(*here):
            sys.exit(refusal(*here))
        if subprocess.call([sys.executable, "-m", "venv", ROOT / ".venv"]):
            sys.exit("Python could not make .venv: its message is above.")
    # Without --no-deps, pip would add ecos, which pyproject.toml says why we leave out.
    pip_install("--no-deps", "--requirement", "requirements.lock", "--editable", ".")


def add_extra(name):
    """Add an extra of pyproject.toml, and leave every locked library as it is."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = project["optional-dependencies"][name]
    pip_install("--no-warn-conflicts", "--constraint", "requirements.lock", *wanted)


if __name__ == "__main__":
    if sys.argv[1:] == ["lab"]:
        add_extra("lab")
    elif sys.argv[1:]:
        sys.exit(__doc__)
    else:
        install()
