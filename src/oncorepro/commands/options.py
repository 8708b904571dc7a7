"""The options that tell the reader what a file means. `run`, `check` and `predict` share them."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from oncorepro.errors import InputError

Samples = Annotated[list[Path] | None, Option(help="A sample sheet of --expression; it repeats.")]
Symbols = Annotated[Path | None, Option(help="A folder with HGNC's table, to update gene names.")]
Scale = Annotated[str | None, Option(help="counts, linear, log2, log10, z or ct.")]
Columns = Annotated[list[str] | None, Option(help="Name a column of the sheet: os_days=time.")]
Values = Annotated[list[str] | None, Option(help="Explain its codes: os_event:1=alive,2=dead.")]


def reading(
    scale: str | None, columns: list[str] | None, values: list[str] | None
) -> dict[str, Any]:
    """The options as `read_files` takes them."""
    codes: dict[str, dict[str, str]] = {}
    for given in values or []:
        name, pairs = _pair(given, ":", "--value os_event:1=alive,2=dead")
        listed = pairs.split(",") if pairs.count("=") > 1 else [pairs]
        codes.setdefault(name, {}).update(_pair(p, "=", "--value group:A=tumor") for p in listed)
    names = dict(_pair(given, "=", "--column os_days=time") for given in columns or [])
    return {"scale": scale, "columns": names, "values": codes}


def _pair(text: str, mark: str, example: str) -> tuple[str, str]:
    left, _, right = text.partition(mark)
    if not left or not right:
        raise InputError(f"Cannot read {text!r}. Write it as in {example}.")
    return left.strip(), right.strip()
