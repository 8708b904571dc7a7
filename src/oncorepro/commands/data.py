"""`oncorepro data`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from oncorepro.commands.build import finish
from oncorepro.errors import InputError

app = typer.Typer(rich_markup_mode=None)
Platform = Annotated[str, Option(help="For a series on several platforms, such as GPL570.")]
Values = Annotated[list[str] | None, Option(help="A value of --label that means this. Repeats.")]
Annotation = Annotated[
    Path | None, Option(help="A GPL table or .annot file of probes.", exists=True, dir_okay=False)
]


@app.callback(invoke_without_command=True)
def listing(context: typer.Context) -> None:
    """List, download and convert cohorts. The variable ONCOREPRO_CACHE moves the cache."""
    if context.invoked_subcommand:
        return
    from oncorepro.data.sources.cache import catalogue, cohort_folder
    from oncorepro.data.sources.download import cache_folder

    known, root = catalogue(), cache_folder()
    for name, entry in known["cohorts"].items():
        state = "cached" if cohort_folder(name).exists() else "-"
        typer.echo(f"{name:14}{state:8}{entry.get('title', '')}")
    there = sum((root / "knowledge" / name).exists() for name in known["knowledge"])
    share = f"{there}/{len(known['knowledge'])}"
    typer.echo(f"{'knowledge':14}{share:8}Gene sets, networks, staining and gene symbols")
    typer.echo(f"\nCache: {root}\nGet one with `oncorepro data fetch NAME`, or all as `paper`.")


@app.command()
def fetch(
    names: Annotated[list[str], Argument(help="Accessions, `knowledge`, or `paper` for all.")],
    out: Annotated[Path | None, Option(help="A new folder, in place of the cache.")] = None,
    platform: Platform = "",
    label: Annotated[str, Option(help="The field that gives the group; see `show`.")] = "",
    tumor: Values = None,
    normal: Values = None,
    resistant: Values = None,
    sensitive: Values = None,
    column: Annotated[list[str] | None, Option(help="Such as os_months=FIELD. Repeats.")] = None,
    scale: Annotated[str, Option(help="Of the deposited values: linear, log2 or log10.")] = "",
    annotation: Annotation = None,
) -> None:
    """Download cohorts, and print their folders. All options but --out are for a GEO series."""
    from oncorepro.data.sources import cache

    groups = {"tumor": tumor, "normal": normal, "resistant": resistant, "sensitive": sensitive}
    rules = _rules(
        label, groups, column or [], platform=platform, scale=scale, annotation=annotation
    )
    if out or rules:
        if not out or len(names) > 1:
            raise InputError("With options, name one cohort, and a new folder with --out.")
        accession = names[0].upper()
        entry = cache.entry_for(accession)
        if rules and entry["source"] != "geo":
            raise InputError(f"{accession} takes no option but --out.")
        cache.require_new(out)
        if label:  # The user's groups replace the catalogue's choice of samples.
            entry = {key: entry[key] for key in entry.keys() & {"source", "platform", "scale"}}
        typer.echo(cache.save(cache.load(accession, entry | rules), out))
        return
    _fetch_all([name.upper() for name in names])


def _fetch_all(names: list[str]) -> None:
    """Try every name, and then list together all that could not be had."""
    from oncorepro.data.sources.bases import knowledge_folder
    from oncorepro.data.sources.cache import entry_for
    from oncorepro.data.sources.gather import Gathering
    from oncorepro.run.chapters import chapter_names

    entries = {name: entry_for(name) for name in names if name not in ("PAPER", "KNOWLEDGE")}
    gathering = Gathering()
    for name in names:
        if name == "PAPER":
            typer.echo(gathering.write(gathering.book(chapter_names())))
        elif name == "KNOWLEDGE":
            gathering.knowledge()
            typer.echo(knowledge_folder())
        elif folder := gathering.cohort(name):
            typer.echo(folder)
            if entries[name] == {"source": "geo"}:
                show(name)
                typer.echo("\nTo set the groups: --label FIELD --tumor VALUE --normal VALUE")
    finish(gathering.gaps)


def _rules(label: str, groups: dict[str, Any], columns: list[str], **rest: Any) -> dict[str, Any]:
    """The options of `fetch`, as the rules of a catalogue entry."""
    rules = {name: value for name, value in rest.items() if value}
    patterns = {
        group: "|".join(map(re.escape, values)) for group, values in groups.items() if values
    }
    if bool(label) != bool(patterns):
        raise InputError("--label goes with --tumor and --normal, or --resistant and --sensitive.")
    if any("=" not in column for column in columns):
        raise InputError("--column takes NAME=FIELD, such as 'os_months=overall survival'.")
    if label:
        rules["group"] = {"from": label} | patterns
    if columns:
        rules["columns"] = dict(column.split("=", 1) for column in columns)
    return rules


@app.command()
def show(
    series: Annotated[str, Argument(help="Such as GSE11440.")], platform: Platform = ""
) -> None:
    """Show a GEO series' fields and their commonest values, so that you can name the label."""
    from oncorepro.data.sources.cache import entry_for
    from oncorepro.data.sources.series import fetch_matrix

    accession = series.upper()
    matrix, _ = fetch_matrix(accession, platform or entry_for(accession).get("platform", ""))
    probes, samples = matrix.values.shape
    typer.echo(f"{matrix.title}\n{samples} samples, {probes} probes, {matrix.platform}")
    for field in matrix.samples:
        counts = matrix.samples[field].value_counts()
        typer.echo(f"\n{field}")
        for value, count in counts.head(8).items():
            typer.echo(f"{count:6}  {value}")
        if len(counts) > 8:
            typer.echo(f"{'':8}and {len(counts) - 8} other values")


@app.command()
def cel(
    folder: Annotated[Path, Argument(help="CEL files of one chip.", exists=True, file_okay=False)],
    cdf: Annotated[Path, Option(help="The chip's CDF file.", exists=True, dir_okay=False)],
    out: Annotated[Path, Option(help="A new folder for the cohort.")],
    samples: Annotated[Path | None, Option(help="A sample sheet.", exists=True)] = None,
    annotation: Annotation = None,
) -> None:
    """Turn a folder of Affymetrix 3' arrays into a cohort, by RMA."""
    from oncorepro.data.sources.arrays import load_arrays
    from oncorepro.data.sources.cache import require_new, save

    require_new(out)
    cohort = load_arrays(folder, cdf, annotation, samples)
    typer.echo("\n".join([cohort.note, *cohort.notes, str(save(cohort, out))]))


@app.command()
def simulate(
    folder: Annotated[Path, Argument(help="A new folder.")],
    seed: Annotated[int, Option(min=0, help="Another seed gives other samples.")] = 0,
) -> None:
    """Write every chapter's simulated cohorts, a knowledge folder, and a book.yml for them."""
    from oncorepro.data.sources.cache import require_new
    from oncorepro.run.simulated import write_simulated

    require_new(folder)
    typer.echo(write_simulated(folder, seed))
