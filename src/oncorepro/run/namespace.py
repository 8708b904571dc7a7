"""Take a notebook's parameters out of its globals, check them, and put them back."""

import ast
from typing import Any

from oncorepro.run import parameters
from oncorepro.run.chapters import Chapter


def take_parameters(chapter: Chapter, notebook: str, namespace: dict[str, Any]) -> dict[str, Any]:
    """The notebook's parameters in their right types, which `namespace` then holds too."""
    own = parameters.declared([chapter.folder / f"{notebook}.py"])
    given = {name: namespace[name] for name in [*own, *_injected(namespace)]}
    # A parameter of the chapter's other notebook is accepted, so one file serves both.
    checked = parameters.check(given, parameters.declared(chapter.notebooks) | own)
    values = {name: checked[name] for name in own}
    namespace.update(values)
    return values


def _injected(namespace: dict[str, Any]) -> set[str]:
    """The names that papermill set. It only warns of those that the notebook does not have."""
    cells = [cell for cell in namespace.get("In", []) if cell.startswith("# Parameters\n")]
    nodes = ast.walk(ast.parse(cells[-1])) if cells else []
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
