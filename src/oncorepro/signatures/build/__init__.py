"""Search many pipelines for a short gene signature, and score the search honestly."""

from oncorepro.signatures.build.builder import build_signature

__all__ = ["build_signature"]
