"""`oncorepro build`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from oncorepro.commands.run import parameter_pairs
from oncorepro.errors import InputError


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
    if not recorded:
        planned = plan(data, chapter or [], extra)
        book.run_chapters(planned, data, out, recording=record)
        if record:
            store(planned, out)
    book.build_site(out, recorded or record)
    typer.echo(f"Wrote {out / 'html' / 'index.html'}")
