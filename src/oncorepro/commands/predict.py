"""`oncorepro predict`."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from oncorepro.commands.options import Columns, Samples, Scale, Symbols, Values, reading
from oncorepro.errors import InputError


def predict(
    model: Annotated[Path, Argument(help="A file from models/ in a chapter's output.")],
    expression: Annotated[Path, Option(help="The matrix of new samples, or a cohort folder.")],
    samples: Samples = None,
    reference: Annotated[Path | None, Option(help="A cohort of the samples' platform.")] = None,
    out: Annotated[Path | None, Option(help="The CSV to write; else standard output.")] = None,
    knowledge: Symbols = None,
    scale: Scale = None,
    column: Columns = None,
    value: Values = None,
) -> None:
    """Score new samples with a saved model. For research only, not for clinical use."""
    from oncorepro.data.read import read_any
    from oncorepro.report.models import USE, load_model
    from oncorepro.report.text import write_csv
    from oncorepro.run.publish import write_whole

    saved = load_model(model)
    if out and out.exists() and out.is_file() and out.stat().st_size:
        with out.open("rb") as file:
            if not file.readline().startswith(b"sample,score,linear_predictor"):
                raise InputError(f"{out} exists and is not a file of scores. Choose another --out.")
    hints = {"expected_genes": saved.genes, "expected_scale": saved.scale}
    platform = None
    if reference:
        stated = None if (reference / "cohort.yml").exists() else scale
        platform = read_any(reference, knowledge, scale=stated, **hints)
        hints["expected_scale"] = platform.scale
    how = reading(scale, column, value) | hints
    cohort = read_any(expression, knowledge, samples=samples, **how)
    scores = io.StringIO()
    write_csv(saved.predict(cohort, platform, knowledge), scores)
    if out:
        write_whole(out, scores.getvalue())
    else:
        sys.stdout.write(scores.getvalue())
    lines = list(cohort.notes)
    if platform:
        lines += [f"Reference: {note}" for note in platform.notes]
    mode = f"rescaled by {platform.name}" if platform else "frozen"
    lines.append(f"Scored {len(cohort):,} samples, {mode}. The score is {saved.outcome}.")
    if not platform and saved.is_shifted(cohort, knowledge):
        lines.append(
            "The means of these samples are shifted from the training data's. If that comes from "
            "the platform, and not the patients, scores and calls are off: use --reference."
        )
    if saved.trained_on.get("simulated"):
        lines.append("This model was trained on simulated data.")
    typer.echo("\n".join([*lines, USE]), err=True)
