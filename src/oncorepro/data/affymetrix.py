"""Affymetrix CEL files (text, binary, Command Console) and CDF files (text, binary)."""

import gzip
import io
import re
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from oncorepro.errors import InputError
from oncorepro.progress import progress

DAMAGED = (ValueError, TypeError, LookupError, EOFError, OSError, struct.error, zlib.error)
PERFECT_MATCH = (b"AT", b"TA", b"CG", b"GC")  # The probe's base beside the target's.
CDF_CELL = np.dtype([("", "<i4"), ("x", "<u2"), ("y", "<u2"), ("", "<i4"), ("bases", "S2")])


class Scan(NamedTuple):
    """The type of chip, and the intensity of each cell, row after row."""

    chip: str
    intensity: np.ndarray


class Layout(NamedTuple):
    """The number of cells on the chip, and the perfect-match cells, indexed by probe set."""

    size: int
    cells: pd.Series


def read_arrays(folder: Path, cdf: Path) -> pd.DataFrame:
    """The perfect-match intensities of each CEL file in a folder: arrays by probes."""
    paths = sorted(p for p in folder.iterdir() if p.name.lower().endswith((".cel", ".cel.gz")))
    if not paths:
        raise InputError(f"{folder} has no .CEL or .CEL.gz files.")
    names = pd.Index([re.sub(r"(?i)\.cel(\.gz)?$", "", p.name) for p in paths], name="sample")
    if names.has_duplicates:
        raise InputError(f"{folder} holds {names[names.duplicated()][0]} twice. Remove one.")
    layout = read_cdf(cdf)
    values = np.empty((len(paths), len(layout.cells)))
    for row, path in zip(values, progress(paths, "Arrays"), strict=True):
        scan = read_cel(path)
        # Two types of chip can have the same size, and a binary CDF does not hold its name.
        if len(scan.intensity) != layout.size or _plain(scan.chip) not in _plain(cdf.name):
            raise InputError(
                f"{path.name} is a {scan.chip} array, which {cdf.name} does not describe. "
                f"Give a CDF for that chip, with {scan.chip} in its file name."
            )
        row[:] = scan.intensity[layout.cells]
    return pd.DataFrame(values, names, layout.cells.index, copy=False)


def read_cel(path: Path) -> Scan:
    """Read a CEL file of any of the three kinds, gzipped or not."""
    try:
        file = _open(path)
        return {b"[": _text_cel, b"@": _binary_cel, b";": _console_cel}[file.getvalue()[:1]](file)
    except DAMAGED as error:
        raise InputError(f"{path} is cut off, or is not a CEL file.") from error


def read_cdf(path: Path) -> Layout:
    """Read the CDF file of a 3' expression array, gzipped or not."""
    try:
        file = _open(path)
        rows, columns, cells = {b"[": _text_cdf, b"C": _binary_cdf}[file.getvalue()[:1]](file)
        names, x, y = zip(*(cell[:3] for cell in cells if cell[3] in PERFECT_MATCH), strict=True)
    except DAMAGED as error:
        raise InputError(f"{path} is cut off, or is not an expression array's CDF.") from error
    return Layout(rows * columns, pd.Series(np.array(x) + columns * np.array(y), names))


def _open(path: Path) -> io.BytesIO:
    content = path.read_bytes()
    return io.BytesIO(gzip.decompress(content) if path.suffix.lower() == ".gz" else content)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _take(file: io.BytesIO, layout: str) -> tuple:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _string(file: io.BytesIO, order: str = ">", width: int = 1) -> bytes:
    return file.read(_take(file, order + "i")[0] * width)


def _setting(text: bytes, name: bytes) -> int:
    return int(re.findall(rb"(?m)^" + name + rb"=(\d+)", text)[0])


def _chip(header: bytes) -> str:
    return "".join(re.findall(r"([\w.+-]+)\.1sq", header.decode("latin-1"))[:1])


def _text_cel(file: io.BytesIO) -> Scan:
    header, table = file.read().split(b"CellHeader=", 1)
    rows, columns = _setting(header, b"Rows"), _setting(header, b"Cols")
    cells = np.loadtxt(io.BytesIO(table), skiprows=1, max_rows=rows * columns)
    return Scan(_chip(header), cells[np.lexsort(cells[:, :2].T), 2].reshape(rows * columns))


def _binary_cel(file: io.BytesIO) -> Scan:
    count = _take(file, "<5i")[4]
    header, _algorithm, _parameters = (_string(file, "<") for _ in range(3))
    cells = np.frombuffer(file.getvalue(), "<f4, <f4, <i2", count, offset=file.tell() + 16)
    return Scan(_chip(header), cells["f0"])


def _console_cel(file: io.BytesIO) -> Scan:
    first_group = _take(file, ">BBiI")[3]
    for width in (1, 1, 2, 2):  # The kind of file, its id, date and locale.
        _string(file, width=width)
    settings = {}
    for _ in range(_take(file, ">i")[0]):
        name, value, _kind = _string(file, width=2), _string(file), _string(file, width=2)
        settings[name.decode("utf-16-be")] = value
    rows, columns = (int.from_bytes(settings[f"affymetrix-cel-{k}"][:4]) for k in ("rows", "cols"))
    file.seek(first_group)
    file.seek(_take(file, ">II")[1])  # The first data set of the first group is the intensity.
    intensity = np.frombuffer(file.getvalue(), ">f4", rows * columns, _take(file, ">I")[0])
    return Scan(settings["affymetrix-array-type"].decode("utf-16-be").rstrip("\0"), intensity)


def _text_cdf(file: io.BytesIO) -> tuple[int, int, list[tuple]]:
    header, *blocks = re.split(rb"\[Unit\d+_Block\d+\]", file.read())
    if len(blocks) < _setting(header, b"NumberOfUnits"):
        raise EOFError
    cells = []
    for block in blocks:
        name = re.findall(rb"Name=([^\r\n]*)", block)[0].decode("latin-1")
        rows = [line.split(b"\t") for line in re.findall(rb"(?m)^Cell\d+=(.*)", block)]
        if len(rows) != _setting(block, b"NumCells"):
            raise EOFError
        cells += [(name, int(r[0]), int(r[1]), (r[8] + r[9]).upper()) for r in rows]
    return _setting(header, b"Rows"), _setting(header, b"Cols"), cells


def _binary_cdf(file: io.BytesIO) -> tuple[int, int, list[tuple]]:
    _magic, version, columns, rows, units, controls = _take(file, "<iiHHii")
    if version != 1:
        raise ValueError
    _string(file, "<")
    file.seek(64 * units + 4 * controls, io.SEEK_CUR)
    cells = []
    for position in _take(file, f"<{units}i"):
        file.seek(position)
        for _ in range(_take(file, "<HBiiiiB")[3]):
            _, count, *_, label = _take(file, "<iiBBii64s")
            name = label.split(b"\0")[0].decode("latin-1")
            block = np.frombuffer(file.read(count * CDF_CELL.itemsize), CDF_CELL, count)
            cells += [(name, x, y, bases.upper()) for _, x, y, _, bases in block.tolist()]
    return rows, columns, cells
