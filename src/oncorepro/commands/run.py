"""`oncorepro run`."""

import json
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer
from typer import Argument, Option

from oncorepro.commands.options import Columns, Samples, Scale, Values, reading
from oncorepro.errors import InputError

Folders = list[Path] | None


def run(
    context: typer.Context,
    chapter: Annotated[str, Argument(help="Such as lung-staging or signature-audit.")],
    out: Annotated[Path, Option(help="The folder for the report, tables and notebooks.")],
    discovery: Annotated[Folders, Option(help="A cohort in which genes are chosen.")] = None,
    training: Annotated[Folders, Option(help="A cohort on which models are fitted.")] = None,
    validation: Annotated[Folders, Option(help="A cohort that is only ever scored.")] = None,
    knowledge: Annotated[Path | None, Option(help="A folder of gene sets and networks.")] = None,
    expression: Annotated[Path | None, Option(help="A matrix, in place of --discovery.")] = None,
    samples: Samples = None,
    scale: Scale = None,
    column: Columns = None,
    value: Values = None,
    html: Annotated[bool, Option(help="Write index.html too.")] = True,
) -> None:
    """Run one chapter on any cohorts, or on simulated ones if none is given.

    The cohort options repeat. Each takes a folder, a lone table or h5ad file, or MATRIX,SHEET.
    Set any other parameter with -p NAME VALUE.
    """
    from oncorepro.run.report import run_chapter

    options = {"discovery": discovery, "training": training, "validation": validation}
    given = {name: value for name, value in (options | {"knowledge": knowledge}).items() if value}
    pairs = parameter_pairs(context.args)
    for name in pairs.keys() & {*given, "out"}:
        raise InputError(f"`{name}` is given twice: use --{name} alone.")
    if not expression and (samples or scale or column or value):
        raise InputError(
            "--samples, --scale, --column and --value go with --expression. A cohort folder says "
            "such things in its cohort.yml."
        )
    told: set[str] = set()
    with TemporaryDirectory() as scratch:
        if expression:
            how = reading(scale, column, value) | {"samples": samples}
            folder = _stored(expression, knowledge, how, Path(scratch), told)
            given["discovery"] = [folder, *(discovery or [])]
        run_chapter(chapter, given | pairs, out, html)
    for cohort in json.loads((out / "results.json").read_bytes())["cohorts"]:
        _tell(cohort["name"], cohort.get("notes", []), told)
    typer.echo(f"Wrote {out / ('index.html' if html else 'results.json')}")


def _stored(
    expression: Path, knowledge: Path | None, how: dict[str, Any], scratch: Path, told: set[str]
) -> Path:
    """Loose files as a folder, so that they are parsed once however many notebooks read them."""
    from oncorepro.data.read import read_any, write_cohort

    cohort = read_any(expression, knowledge, **how)
    cohort.check_counts()
    _tell(cohort.name, cohort.notes, told)
    return write_cohort(cohort, scratch / cohort.name)


def _tell(name: str, notes: Iterable[str], told: set[str]) -> None:
    for line in (f"{name}: {note}" for note in notes):
        if line not in told:
            typer.echo(line, err=True)
            told.add(line)


def parameter_pairs(words: list[str]) -> dict[str, Any]:
    """The `-p NAME VALUE` triples that are left on a command line."""
    pairs = {}
    for start in range(0, len(words), 3):
        flag, *pair = words[start : start + 3]
        if flag != "-p" or len(pair) != 2:
            raise InputError(f"Cannot read {flag!r} here. Set a parameter with -p NAME VALUE.")
        pairs[pair[0]] = pair[1]
    return pairs
