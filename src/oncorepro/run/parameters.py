"""Read a notebook's parameters cell, and check given values against it."""

import ast
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import ConfigDict, FiniteFloat, TypeAdapter

from oncorepro.audit.effort import EFFORTS
from oncorepro.data.read import parts
from oncorepro.errors import InputError
from oncorepro.run.chapters import Chapter, names_cohorts, unknown

# These say where and how a run happens, and never change a result.
OPERATIONAL = ("jobs", "scheduler", "out")
WORDS = {"bool": "true or false", "int": "a whole number", "float": "a number", "str": "text"}
ADAPTERS: dict[str, TypeAdapter] = {
    "bool": TypeAdapter(bool),
    "int": TypeAdapter(int),
    "float": TypeAdapter(FiniteFloat),
    "str": TypeAdapter(str, config=ConfigDict(coerce_numbers_to_str=True)),
}


@dataclass(frozen=True)
class Parameter:
    """One line of a parameters cell: `name: kind = default  # help (limits)`.

    The limits are optional, and read `(0 to 1)`, `(at least 2)` or `(one of: a, b)`.
    """

    name: str
    default: Any
    kind: str
    help: str

    def check(self, value: Any) -> Any:
        """`value` in the type of the default."""
        kind = self.kind.removesuffix(" | None")
        if kind != self.kind and str(value).lower() in ("none", "null", ""):
            return None
        if kind.startswith("list"):
            return [self._scalar(item, kind[5:-1] or "str") for item in self._items(value)]
        return self._scalar(value, kind)

    def _items(self, value: Any) -> Iterable[Any]:
        if isinstance(value, list | tuple):
            return value
        if not isinstance(value, str) or os.path.exists(value):
            return [value]
        if value.startswith("["):
            try:
                return yaml.load(value, yaml.BaseLoader)
            except yaml.YAMLError:
                raise InputError(
                    f"`{self.name}` takes a list like [A, B], not {value!r}."
                ) from None
        items = [item.strip() for item in value.split(",") if item.strip()]
        is_one_cohort = items and names_cohorts(self.name) and all(map(os.path.isfile, items))
        return [value] if is_one_cohort else items

    def _scalar(self, value: Any, kind: str) -> Any:
        try:
            if isinstance(value, bool) and kind != "bool":
                raise ValueError(value)
            value = ADAPTERS[kind].validate_python(str(value) if isinstance(value, Path) else value)
        except ValueError:
            raise InputError(f"`{self.name}` takes {WORDS[kind]}, not {value!r}.") from None
        limits = re.search(r"\((?:(\S+) to (\S+)|at least (\S+)|one of: (.+))\)\.?$", self.help)
        if limits and not _within(value, *limits.groups()):
            raise InputError(f"`{self.name}` cannot be {value!r} {limits[0].rstrip('.')}.")
        return value


def _within(value: Any, low: str, high: str, least: str, choices: str) -> bool:
    if choices:
        return str(value) in choices.split(", ")
    return float(low or least) <= value <= float(high or "inf")


def declared(notebooks: Iterable[Path]) -> dict[str, Parameter]:
    """The parameters of the given `.py` notebooks."""
    found: dict[str, Parameter] = {}
    for notebook in notebooks:
        cells = re.split(r"^# %%", notebook.read_text(encoding="utf-8"), flags=re.M)
        source = next(c.partition("\n")[2] for c in cells if '"parameters"' in c.partition("\n")[0])
        for node in ast.parse(source).body:
            parameter = _parameter(node, source.splitlines())
            found.setdefault(parameter.name, parameter)
    return found


def _parameter(node: Any, lines: list[str]) -> Parameter:
    default = ast.literal_eval(node.value)
    kind = type(default).__name__
    if isinstance(node, ast.AnnAssign):
        kind = ast.unparse(node.annotation)
    elif default and isinstance(default, list):
        kind = f"list[{type(default[0]).__name__}]"
    name = ast.unparse(node.target if isinstance(node, ast.AnnAssign) else node.targets[0])
    above, beside = lines[node.lineno - 2], lines[node.end_lineno - 1].partition("  # ")[2]
    text = beside or (above[2:] if above.startswith("# ") else "")
    return Parameter(name, default, kind, "" if text.startswith("fmt:") else text)


def check(
    given: Mapping[str, Any], parameters: Mapping[str, Parameter], base: Path = Path()
) -> dict[str, Any]:
    """The given values in their right types, with paths taken from `base` and made absolute."""
    for name in given.keys() - parameters.keys():
        raise unknown("parameter", str(name), list(parameters))
    values = {name: _locate(name, parameters[name].check(v), base) for name, v in given.items()}
    if values.get("effort") and values["effort"] not in EFFORTS:
        raise unknown("effort", values["effort"], list(EFFORTS))
    if values.get("jobs") == 0:
        raise InputError("`jobs` cannot be 0: give a number of cores, or -1 for all of them.")
    if not 0 <= values.get("seed", 0) < 2**31:
        raise InputError("`seed` takes a whole number from 0 to 2147483647.")
    folders = [folder for name in values if names_cohorts(name) for folder in values[name]]
    for entry in filter(None, [*folders, values.get("knowledge")]):
        for path in parts(entry):
            if not path.exists():
                raise InputError(f"There is no folder or file {path}.")
    if not values.get("discovery") and (values.get("training") or values.get("validation")):
        raise InputError("`training` and `validation` need a `discovery` cohort too.")
    return values


def _locate(name: str, value: Any, base: Path) -> Any:
    if isinstance(value, list):
        return [_locate(name, item, base) for item in value]
    if not isinstance(value, str) or not value:
        return value
    path = os.path.abspath(base / os.path.expanduser(value))
    if names_cohorts(name) and not os.path.exists(path):
        return ",".join(os.path.abspath(base / part) for part in parts(value))
    is_file = (name == "genes" or name.endswith("panel")) and os.path.isfile(path)
    return path if names_cohorts(name) or name == "knowledge" or is_file else value


def departure(chapter: Chapter, values: Mapping[str, Any]) -> str:
    """How a run's settings leave the paper's. Such a run cannot say "not reproduced"."""
    defaults = declared(chapter.notebooks)
    papers = chapter.paper.get("parameters", {})
    changed = []
    for name, value in values.items():
        if name in ("knowledge", "effort", "seed", *OPERATIONAL) or names_cohorts(name):
            continue
        accepted = (defaults[name].default, papers.get(name, defaults[name].default))
        if value not in accepted and not name.endswith("panel"):
            changed.append(f"`{name}`")
    if values["effort"] == "quick":
        changed.append("effort")
    return f"Run with a changed {', '.join(changed)}." if changed else ""


def portable(values: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that shape a result, with each path cut down to its last name."""

    def shorten(item: Any) -> Any:
        if isinstance(item, list):
            return [shorten(each) for each in item]
        if isinstance(item, str) and os.path.isabs(item):
            return ",".join(path.name for path in parts(item))
        return item

    return {name: shorten(value) for name, value in values.items() if name not in OPERATIONAL}
