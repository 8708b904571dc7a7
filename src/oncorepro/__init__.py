"""Rerun cancer-biomarker papers, check their claims, and audit them for data leaks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from oncorepro.cohort import Cohort
    from oncorepro.data.read import read_cohort, read_files
    from oncorepro.report.models import load_model
    from oncorepro.signatures.audit import audit_signatures
    from oncorepro.signatures.build import build_signature
    from oncorepro.signatures.signature import read_signatures

__version__ = "0.3.0"
__all__ = [
    "Cohort",
    "audit_signatures",
    "build_signature",
    "load_model",
    "read_cohort",
    "read_files",
    "read_signatures",
]
_HOMES = {
    "Cohort": "cohort",
    "audit_signatures": "signatures.audit",
    "build_signature": "signatures.build",
    "load_model": "report.models",
    "read_cohort": "data.read",
    "read_files": "data.read",
    "read_signatures": "signatures.signature",
}


def __getattr__(name: str) -> Any:
    """Import a name when it is first used, so that `--help` answers at once."""
    if name not in _HOMES:
        raise AttributeError(f"module 'oncorepro' has no attribute {name!r}")
    return getattr(import_module(f"oncorepro.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
