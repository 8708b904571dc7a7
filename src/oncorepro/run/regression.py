"""Hold a run to the results that are stored for the same inputs."""

import math
import os
import sys
from typing import Any

from oncorepro.errors import RunError
from oncorepro.report.results import Results, leaves, read_results
from oncorepro.run.chapters import Chapter

# A seed fixes every result, so only the last digits of floating point may move.
RELATIVE = 1e-3
ABSOLUTE = 1e-7
STRICT = "ONCOREPRO_CHECK"  # Set, it makes a run that cannot be compared a failure.


def check_against_stored(chapter: Chapter, results: Results) -> None:
    """Fail if a run on the stored inputs gives other results. Say so if it cannot be compared."""
    simulated = any(cohort["simulated"] for cohort in results["cohorts"])
    path = chapter.folder / ("simulated.json" if simulated else "results.json")
    strict = bool(os.environ.get(STRICT))
    if not path.exists():
        if strict:
            raise RunError(f"{chapter.name} has no {path.name} to be checked against.")
        return
    stored = read_results(path)
    changed = differences(_inputs(results), _inputs(stored))
    if not strict:
        changed += differences(results["versions"], stored["versions"])
        if changed:
            if _cohorts(results).keys() == _cohorts(stored).keys():
                notice = f"{chapter.name}: not checked against the stored results, as {changed[0]}"
                print(notice, file=sys.stderr)
            return
    if moved := changed + differences(_outputs(results), _outputs(stored)):
        raise RunError(
            f"{chapter.name} left its stored results in {len(moved)} values. If that is meant, "
            "record it again.\n" + "\n".join(moved[:25])
        )


def differences(fresh: Any, stored: Any) -> list[str]:
    """Each value that moved, came or went."""
    now = dict(leaves(fresh))
    then = dict(leaves(stored))
    return [
        f"{name} is {now.get(name, 'absent')}, and was {then.get(name, 'absent')}"
        for name in now | then
        if name not in now or name not in then or not _close(now[name], then[name])
    ]


def _close(now: Any, then: Any) -> bool:
    if isinstance(now, float) and isinstance(then, float):
        return math.isclose(now, then, rel_tol=RELATIVE, abs_tol=ABSOLUTE)
    return now == then


def _cohorts(results: Results) -> dict[str, str]:
    return {f"{c['role']}.{c['name']}": c["digest"] for c in results["cohorts"]}


def _inputs(results: Results) -> dict[str, Any]:
    return {"cohorts": _cohorts(results)} | {k: results[k] for k in ("knowledge", "parameters")}


def _outputs(results: Results) -> dict[str, Any]:
    """All but the wording."""
    kept = {key: results[key] for key in ("genes", "headline", "metrics")}
    kept["skipped"] = [skip["step"] for skip in results["skipped"]]
    kept["claims"] = {}
    for claim in results["claims"]:
        kept["claims"][claim["id"]] = {k: claim.get(k) for k in ("verdict", "observed", "noise")}
    return kept
