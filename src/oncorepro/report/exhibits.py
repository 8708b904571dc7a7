"""The figures and tables of an executed notebook, as its outputs describe them."""

from base64 import b64decode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Exhibit:
    """A figure or a table. A table that is only saved has no label, and no place on the page."""

    notebook: str
    kind: str
    name: str
    label: str
    caption: str
    cohorts: list[str]
    width: int = 0
    publish: bool = True
    content: str = field(default="", repr=False)  # A figure's PNG in base 64, or a table's HTML.

    @property
    def anchor(self) -> str:
        return f"{self.kind}-{self.name}"

    @property
    def file(self) -> str:
        """Where it is saved, within the folder of a run."""
        return f"figures/{self.name}.png" if self.kind == "figure" else f"tables/{self.name}.csv"

    @property
    def vector_file(self) -> str:
        return f"figures/{self.name}.svg"

    @property
    def png(self) -> bytes:
        return b64decode(self.content)


def is_caption(output: Mapping[str, Any]) -> bool:
    """Whether an output is the caption under a figure."""
    return output.get("metadata", {}).get("oncorepro", {}).get("kind") == "caption"


def exhibit(output: Mapping[str, Any], notebook: str) -> Exhibit | None:
    """The figure or table that an output holds, if it holds one."""
    about = output.get("metadata", {}).get("oncorepro")
    if not about or is_caption(output):
        return None
    form = "image/png" if about["kind"] == "figure" else "text/html"
    return Exhibit(notebook, content=output["data"][form], **about)


def exhibits(notebook: Mapping[str, Any], name: str) -> Iterator[Exhibit]:
    """Each figure and table of a notebook, in order."""
    for cell in notebook["cells"]:
        for output in cell.get("outputs", []):
            if found := exhibit(output, name):
                yield found
