"""`oncorepro build`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from oncorepro.commands.run import parameter_pairs
from oncorepro.data.sources.gaps import Gaps
from oncorepro.errors import InputError

INCOMPLETE = 3  # The exit status when a part is missing and the rest was done.


def build(
    context: typer.Context,
    data: Annotated[str, Option(help="simulated, paper, or a book file.")] = "simulated",
    chapter: Annotated[list[str] | None, Option(help="Rerun only this chapter. Repeats.")] = None,
    out: Annotated[Path, Option(help="The folder for html/ and results/.")] = Path("_build"),
    recorded: Annotated[
        bool, Option("--recorded", help="Run nothing: render the recorded edition.")
    ] = False,
    record: Annotated[
        bool, Option("--record", help="Store this run as the recorded edition.")
    ] = False,
) -> None:
    """Run the chapters that changed, and render the book.

    -p NAME VALUE sets a parameter in every chapter that has it, such as -p effort paper.
    With --data paper, the exit status is 3 if the book was written with something missing.
    """
    from oncorepro.run import book
    from oncorepro.run.plan import plan
    from oncorepro.run.record import check_recordable
    from oncorepro.run.record import record as store

    extra = parameter_pairs(context.args)
    if recorded and (record or chapter or extra or data != "simulated"):
        raise InputError("--recorded runs nothing, so it takes only --out.")
    if record:
        check_recordable(data)
    gaps = Gaps()
    if not recorded:
        planned = plan(data, chapter or [], extra, gaps)
        if (gaps.offline and not planned) or (record and gaps.lacking):
            raise InputError(f"Nothing was built.\n{gaps.report()}")
        gaps.not_built |= book.run_chapters(planned, data, out, recording=record)
        if record:
            store(planned, out)
    book.build_site(out, recorded or record, [*gaps.not_built, *gaps.uncatalogued])
    typer.echo(f"Wrote {out / 'html' / 'index.html'}")
    finish(gaps)


def finish(gaps: Gaps) -> None:
    """End with what is missing, in words for a person and as the exit status for a script."""
    if report := gaps.report():
        typer.echo(report, err=True)
    if gaps.lacking:
        raise typer.Exit(INCOMPLETE)
