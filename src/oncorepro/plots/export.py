"""A figure as files: a PNG for the screen, and an SVG for print and for editing."""

from dataclasses import dataclass
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from PIL import Image

DENSITY = 2  # Pixels of the PNG to each pixel of a page, as on a dense screen.
DPI = 96 * DENSITY
PALETTE = 128
MOST_SHAPES = 2000  # More points than this become one bitmap inside the SVG.


@dataclass(frozen=True)
class Picture:
    """The files of a figure, and its width in pixels of a page."""

    png: bytes
    svg: bytes
    width: int


def export(figure: Figure) -> Picture:
    """Save a figure in both forms. The same figure always gives the same bytes."""
    # Laying out is the slow part of drawing, so it is done once for both.
    figure.set_dpi(DPI)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    box = figure.get_tightbbox().padded(0.08)
    with plt.rc_context({"figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)

    raw = BytesIO()
    figure.savefig(raw, format="png", dpi=DPI, bbox_inches=box, pil_kwargs={"compress_level": 0})
    # A palette makes the file a third of the size, which keeps recorded notebooks small.
    bitmap = Image.open(raw).convert("RGB").quantize(PALETTE, Image.Quantize.MAXCOVERAGE)
    png = BytesIO()
    bitmap.save(png, format="png")

    for shapes in figure.findobj(Collection):
        if max(np.shape(shapes.get_offsets())[0], len(shapes.get_paths())) > MOST_SHAPES:
            shapes.set_rasterized(True)
    svg = BytesIO()
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "oncorepro"}):
        figure.savefig(svg, format="svg", dpi=300, bbox_inches=box, metadata={"Date": None})
    return Picture(png.getvalue(), svg.getvalue(), bitmap.width // DENSITY)
