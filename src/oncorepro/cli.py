"""The `oncorepro` command."""

import signal
import sys

import typer

from oncorepro.commands import build, check, data, predict, run
from oncorepro.errors import InputError, RunError

TAKES_PARAMETERS = {"allow_extra_args": True, "ignore_unknown_options": True}

app = typer.Typer(
    help="Rerun cancer-biomarker papers, check their claims, and audit them for data leaks.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(context_settings=TAKES_PARAMETERS)(run.run)
app.command(context_settings=TAKES_PARAMETERS)(build.build)
app.command()(check.check)
app.command()(predict.predict)
app.add_typer(data.app, name="data")


def main() -> None:
    """Run the command. An error that the user can act on is one message, with no traceback."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that scratch folders go too.
    try:
        app()
    except (InputError, RunError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"Error: {place}{error.strerror or error}")
    except MemoryError:
        sys.exit("Error: out of memory. Keep fewer samples or genes.")
