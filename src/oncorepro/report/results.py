"""results.json: writing, reading, joining a chapter's notebooks, and comparing two runs."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from oncorepro.errors import InputError
from oncorepro.report.claims import UNREACHED, row

FORMAT = 1
HEADLINE = (
    "metric", "paper", "as_published", "leak_free", "interval",
    "baseline", "shuffled", "random_genes", "external",
)  # fmt: skip

Results = dict[str, Any]


def plain(value: Any) -> Any:
    """`value` as JSON can hold it. NaN and infinity become null."""
    if hasattr(value, "summary") and callable(value.summary):
        return plain(value.summary())
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if hasattr(value, "items"):
        return {_key(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | set):
        return [plain(item) for item in (sorted(value) if isinstance(value, set) else value)]
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    return value


def _key(key: Any) -> str:
    return " / ".join(map(str, key)) if isinstance(key, tuple) else str(key)


def write_results(results: Results, path: Path) -> None:
    """Write results as JSON."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(results, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def read_results(path: str | Path) -> Results:
    """Read a results.json of this or an earlier release.

    Parameters
    ----------
    path
        The file.

    Returns
    -------
    dict
        With the keys that the guide's page on the results file lists.
    """
    results = json.loads(Path(path).read_bytes())
    if results["format"] > FORMAT:
        raise InputError(f"{path} was written by a later release. Upgrade oncorepro to read it.")
    return results


def same_run(first: Results, second: Results) -> bool:
    """Whether two results come from the same data, and agree on each parameter that both have."""
    data = [
        {(c["role"], c["name"]): c["digest"] for c in each["cohorts"]} for each in (first, second)
    ]
    return all(first[key] == second[key] for key in ("chapter", "knowledge")) and all(
        left[key] == right[key]
        for left, right in (data, (first["parameters"], second["parameters"]))
        for key in left.keys() & right.keys()
    )


def merge(parts: Sequence[Results], claims: Sequence[Mapping[str, Any]]) -> Results:
    """One chapter's results from those of its notebooks, with a row for every claim."""
    merged = dict(parts[0])
    for key in ("parameters", "genes", "metrics", "headline"):
        merged[key] = {name: value for part in parts for name, value in part[key].items()}
    for key in ("cohorts", "skipped", "findings", "next"):
        items = [item for part in parts for item in part.get(key, [])]
        merged[key] = [item for k, item in enumerate(items) if item not in items[:k]]
    merged["headline"] = {key: merged["headline"].get(key) for key in HEADLINE}
    merged["conclusion"] = " ".join(filter(None, (part["conclusion"] for part in parts[::-1])))
    merged["lead"] = next(filter(None, (part.get("lead") for part in parts[::-1])), "")
    judged = {claim["id"]: claim for part in parts for claim in part["claims"]}
    merged["claims"] = [
        judged.get(claim["id"]) or row(claim, reason=claim.get("untestable", UNREACHED))
        for claim in claims
    ]
    return merged


def gaps(results: Results) -> list[str]:
    """The claims with no verdict and no reason, and the empty headline values with no reason."""
    explained = {skip["step"] for skip in results["skipped"]}
    empty = [key for key, value in results["headline"].items() if value in (None, {})]
    unreached = [claim["id"] for claim in results["claims"] if claim["reason"] == UNREACHED]
    return [f"headline.{key}" for key in empty if key not in explained] + unreached


def leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """Each plain value inside nested lists and dictionaries, with its dotted name."""
    if not isinstance(value, dict | list):
        yield name, value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, f"{name}.{key}" if name else str(key))
