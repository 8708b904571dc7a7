"""What auditing or building a signature gives: a verdict, with its tables and figures."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from oncorepro.errors import InputError, some
from oncorepro.report import html
from oncorepro.report.text import write_csv


class Picture(NamedTuple):
    """A figure that is drawn only when it is asked for."""

    draw: Callable[[], Any]
    caption: str


@dataclass(eq=False)
class Result:
    """A verdict and what it rests on. Jupyter shows the verdict and the main table.

    Attributes
    ----------
    verdicts, verdict
        A paragraph for each outcome, and all of them as one text.
    brief
        The verdict's opening sentences.
    notes, advice
        What the audit left out or changed, and what to do next.
    cohort_notes
        What reading did to each cohort, and which samples were replicates or repeats.
    tables, performance
        Every table by name, and the one with a row for each signature, outcome and cohort.
    figures
        The names that `plot` takes. The first is the figure behind the verdict.
    findings
        The `Finding` of each signature and outcome, whose `checks` hold the scores.
    """

    verdicts: list[str] = field(default_factory=list)
    brief: str = ""
    notes: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    cohort_notes: list[str] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    captions: dict[str, str] = field(default_factory=dict)
    readings: dict[str, str] = field(default_factory=dict)
    figures: dict[str, Picture] = field(default_factory=dict)
    models: dict[str, Callable[[Path], Any]] = field(default_factory=dict)
    findings: list[Any] = field(default_factory=list)

    def __repr__(self) -> str:
        return "\n".join([self.verdict, "", *self.notes, *self.cohort_notes]).strip()

    @property
    def verdict(self) -> str:
        return "\n\n".join(self.verdicts)

    @property
    def performance(self) -> pd.DataFrame:
        return self.tables["performance"]

    def add_table(
        self, name: str, table: pd.DataFrame, caption: str = "", reading: str = ""
    ) -> None:
        """Keep a table, unless it is empty, with a sentence that reads it.

        A table with no caption is saved, but never shown.
        """
        if not table.empty:
            self.tables[name] = table
            self.captions[name] = caption
            self.readings[name] = reading

    def plot(self, name: str = "") -> Any:
        """Draw one of `figures`, by default the first.

        Returns
        -------
        matplotlib.figure.Figure
        """
        name = name or next(iter(self.figures))
        if name not in self.figures:
            raise InputError(f"There is no figure {name!r}. Choose from: {some(self.figures, 30)}.")
        return self.figures[name].draw().figure

    def save(self, folder: str | Path) -> None:
        """Write `verdict.txt`, `tables/`, `figures/` and `models/` into a new or empty folder."""
        import matplotlib.pyplot as plt

        folder = Path(folder)
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} is in use. Name a new or empty folder.")
        for part in ("tables", "figures"):
            (folder / part).mkdir(parents=True)
        (folder / "verdict.txt").write_text(f"{self!r}\n", encoding="utf-8")
        for name, table in self.tables.items():
            write_csv(table, folder / "tables" / f"{name}.csv")
        for name in self.figures:
            figure = self.plot(name)
            figure.savefig(folder / "figures" / f"{name}.svg", bbox_inches="tight")
            plt.close(figure)
        for name, write in self.models.items():
            write(folder / "models" / f"{name}.json")

    def show(self, page: Any, *names: str, rows: int = 20, otherwise: str = "") -> None:
        """Put the figures and tables of these names on a notebook's `Run`, where there are any.

        A name also stands for its variants by outcome: `genes` for `group-genes` and the like.
        If there is none at all, the page says `otherwise`.
        """
        if otherwise and not any(_variants(name, self.figures | self.tables) for name in names):
            page.say(otherwise)
        lead = next(iter(self.figures), "")
        for wanted in names:
            for name in _variants(wanted, self.figures):
                self.plot(name)
                page.figure(name, self.figures[name].caption, lead=name == lead and not page.lead)
            for name in _variants(wanted, self.tables):
                page.table(name, self.tables[name], self.captions[name], rows)
                if self.readings[name]:
                    page.say(self.readings[name])

    def _repr_html_(self) -> str:
        parts = [html.paragraph(text, "conclusion") for text in self.verdicts]
        for name in [name for name, caption in self.captions.items() if caption][:1]:
            parts.append(html.frame(self.tables[name], self.captions[name]))
        parts.append(html.bullets(self.advice))
        parts.append(html.dropdown("What was left out or changed", self.notes + self.cohort_notes))
        parts.append(html.dropdown("More tables, in .tables", list(self.tables)))
        parts.append(html.dropdown("Figures, by .plot(name)", list(self.figures)))
        return "".join(parts)


def _variants(wanted: str, known: dict[str, Any]) -> list[str]:
    return [name for name in known if name == wanted or name.endswith(f"-{wanted}")]
