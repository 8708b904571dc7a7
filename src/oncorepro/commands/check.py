"""`oncorepro check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from oncorepro.commands.options import Columns, Samples, Scale, Symbols, Values, reading
from oncorepro.errors import InputError

if TYPE_CHECKING:
    from oncorepro.cohort import Cohort


def check(
    folder: Annotated[Path | None, Argument(help="A cohort folder, or MATRIX,SHEET.")] = None,
    expression: Annotated[Path | None, Option(help="A matrix, in place of the folder.")] = None,
    samples: Samples = None,
    knowledge: Symbols = None,
    genes: Annotated[str | None, Option(help="Genes to look for: A,B,C or a file.")] = None,
    scale: Scale = None,
    column: Columns = None,
    value: Values = None,
    as_json: Annotated[bool, Option("--json", help="Answer in JSON.")] = False,
) -> None:
    """Read a cohort, and say what was understood."""
    from oncorepro.data.genes import locate_genes
    from oncorepro.data.read import read_any
    from oncorepro.report.text import words
    from oncorepro.signatures.signature import read_signatures

    path = folder or expression
    if path is None or (folder and expression):
        raise InputError("Give a cohort folder, or else --expression FILE --samples FILE.")
    signatures = read_signatures(genes).values() if genes else []
    wanted = list(dict.fromkeys(gene for signature in signatures for gene in signature.genes))
    how = reading(scale, column, value) | {"expected_genes": wanted if expression else []}
    cohort = read_any(path, knowledge, samples=samples, **how)
    facts = describe(cohort)
    if genes:
        found, absent = locate_genes(wanted, cohort.expression.columns, knowledge)
        facts["notes"] += [
            f"{len(found)} of the genes asked for are there. Absent: {words(absent)}."
        ]
    if as_json:
        return typer.echo(json.dumps(facts, indent=1))
    notes = [f"- {note}" for note in facts.pop("notes")]
    typer.echo("\n".join([*(f"{name:17} {words(fact)}" for name, fact in facts.items()), *notes]))


def describe(cohort: "Cohort") -> dict[str, Any]:
    """Counts are of samples. `median_os_months` is the plain median of the times in the sheet."""
    from oncorepro.data.endpoint_names import own_prefixes

    table = cohort.samples.reindex(columns=["group", "stage", "os_event", "os_months"])
    groups, stages = (table[name].value_counts().sort_index() for name in ("group", "stage"))
    median = round(float(table["os_months"].median()), 4) if cohort.has("os_months") else None
    facts: dict[str, Any] = {
        "samples": len(cohort),
        "genes": cohort.expression.shape[1],
        "scale": cohort.scale,
        "groups": groups.to_dict(),
        "stages": stages.to_dict(),
        "events": int(table["os_event"].sum()) if cohort.has("os_event") else None,
        "median_os_months": median,
    }
    others = [prefix for prefix in own_prefixes(cohort.samples) if prefix != "os"]
    others = [prefix for prefix in others if cohort.has(f"{prefix}_months")]
    if others:
        facts["other_events"] = {p: int(cohort.samples[f"{p}_event"].sum()) for p in others}
    if cohort.unmatched:
        facts["unmatched"] = cohort.unmatched
    notes = [cohort.note] if cohort.note else []
    return facts | {"digest": cohort.digest, "notes": [*notes, *cohort.notes]}
