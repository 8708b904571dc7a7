"""What a notebook shows: sentences, figures and tables."""

import re
from base64 import b64encode
from collections.abc import Sequence
from io import StringIO
from typing import Any
from uuid import uuid4

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import display
from matplotlib.text import Text

from oncorepro.cohort import Cohort
from oncorepro.plots.export import export
from oncorepro.report import html
from oncorepro.report.text import words, write_csv


class Page:
    """Shows things in the notebook, and keeps the file of each in `files`.

    Each figure and table describes itself in its output's metadata, under `oncorepro`. The site
    and the report are built from that.
    """

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.cohorts: dict[str, list[Cohort]] = {}
        self.lead = ""
        self._numbers: dict[str, dict[str, int]] = {"figure": {}, "table": {}}
        self._conclusion_box = ""

    def say(self, text: str, kind: str = "note") -> None:
        """Show a sentence that the run made.

        Parameters
        ----------
        text
            Plain text. A name in backticks is set as code.
        kind
            `note` reads as prose; `finding` and `skipped` are set apart.
        """
        _show(html.paragraph(text, kind), text)

    def figure(
        self, name: str, caption: str, lead: bool = False, on: Sequence[Cohort] | None = None
    ) -> None:
        """Show the current figure, numbered, and save it as `figures/NAME.png` and `.svg`.

        Parameters
        ----------
        name
            Unique within the chapter. The figure's anchor is `figure-NAME`.
        caption
            How to read the figure. It is the alt text too.
        lead
            Whether this figure opens the chapter's page and its report.
        on
            The cohorts that it rests on, whose caveats stand beside it. By default, the discovery
            and training cohorts, and any other that the figure or its caption names.
        """
        figure = plt.gcf()
        picture = export(figure)
        labels = [text.get_text() for text in figure.findobj(Text)]
        plt.close("all")
        self.files[f"figures/{name}.png"] = picture.png
        self.files[f"figures/{name}.svg"] = picture.svg
        if lead:
            self.lead = name
        label = self._label("figure", name)
        about = {"kind": "figure", "name": name, "label": label, "caption": caption}
        cohorts = self._resting_on(on, " ".join([caption, *labels]))
        display(
            {"image/png": b64encode(picture.png).decode(), "text/plain": label},
            metadata={
                "image/png": {"width": picture.width, "alt": caption},
                "oncorepro": about | {"cohorts": cohorts, "width": picture.width},
            },
            raw=True,
        )
        markup = html.render("parts.caption", caption, label, f"figure-{name}")
        _show(markup, caption, {"kind": "caption"})

    def table(
        self,
        name: str,
        table: pd.DataFrame | pd.Series,
        caption: str = "",
        rows: int = 20,
        publish: bool = True,
        on: Sequence[Cohort] | None = None,
    ) -> None:
        """Save a table whole as `tables/NAME.csv` and, if it has a caption, show it, numbered.

        Parameters
        ----------
        name
            Unique within the chapter. The table's anchor is `table-NAME`.
        table
            Its index is shown too, unless that is only row numbers.
        caption
            What the table holds.
        rows
            How many rows to show.
        publish
            False keeps the file out of the site, of the recorded edition and of `index.html`.
            Pass it for values by sample.
        on
            As for `figure`.
        """
        table = pd.DataFrame(table)
        text = StringIO()
        write_csv(table, text)
        self.files[f"tables/{name}.csv"] = text.getvalue().encode()
        label = markup = ""
        if caption:
            label = self._label("table", name)
            markup = html.frame(table, caption, rows, label, f"table-{name}")
        about = {"kind": "table", "name": name, "label": label, "caption": caption}
        _show(markup, label, about | {"cohorts": self._resting_on(on, markup), "publish": publish})

    def reserve_conclusion(self) -> None:
        """Leave an empty box here, for `show_conclusion` to fill."""
        self._conclusion_box = uuid4().hex
        display({"text/html": "", "text/plain": ""}, raw=True, display_id=self._conclusion_box)

    def show_conclusion(self, text: str) -> None:
        """Put the conclusion in the box that `reserve_conclusion` left, if it left one."""
        if self._conclusion_box:
            bundle = {"text/html": html.paragraph(text, "conclusion"), "text/plain": text}
            display(bundle, raw=True, display_id=self._conclusion_box, update=True)

    def glue(self, **values: Any) -> None:
        """Name values for the prose, where the `glue:text` role reads them.

        Only the site resolves that role, so prefer `say`. Numbers get two decimals, lists get
        commas and None reads "not available". Pass a string for any other format.
        """
        from myst_nb import glue  # Slow to import, and seldom needed.

        for name, value in values.items():
            glue(name, words(value), display=False)

    def _label(self, kind: str, name: str) -> str:
        """Such as "Figure 3". A cell that is run again keeps its number."""
        numbers = self._numbers[kind]
        return f"{kind.capitalize()} {numbers.setdefault(name, len(numbers) + 1)}"

    def _resting_on(self, on: Sequence[Cohort] | None, shown: str) -> list[str]:
        if on is not None:
            return [cohort.name for cohort in on]
        names = []
        for role, cohorts in self.cohorts.items():
            for cohort in cohorts:
                is_named = re.search(rf"\b{re.escape(cohort.name)}\b", shown)
                if is_named or role in ("discovery", "training"):
                    names.append(cohort.name)
        return list(dict.fromkeys(names))


def _show(markup: str, plain: str, about: dict[str, Any] | None = None) -> None:
    metadata = {"oncorepro": about} if about else {}
    display({"text/html": markup, "text/plain": plain}, metadata=metadata, raw=True)
