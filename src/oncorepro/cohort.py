"""The one container that every reader gives and every chapter takes."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args
from unicodedata import normalize

import numpy as np
import pandas as pd

from oncorepro.errors import InputError, some

Scale = Literal["counts", "linear", "log2"]
STAGES = ("I", "II", "III", "IV")
POSITIVE = ("tumor", "resistant")
GROUPS = ("tumor", "normal", "resistant", "sensitive")
CHOSEN_COUNTS = (
    "These are counts of chosen genes. Taken per million of each other, a raised gene can come out "
    "lowered. Give the whole matrix, or each sample's total reads in a `library_size` column of "
    "the sheet, or normalised values with --scale linear."
)
TUMOR = r"tumou?r(s|al|ous)?|cancer(s|ous)?|malignant|neoplas(m|tic)|(adeno)?carcinoma"
SITES = r"primary|metasta(tic|sis)|recurren(t|ce)"
# Words that say where a sample is from, and nothing of what it is.
NEUTRAL = (
    r"tissues?|samples?|solid|human|cells?|lines?|mucosa|epithelium|biopsy|blood|derived|of|to|the"
    r"|paired|matched|gastric|stomach|colon(ic)?|colorectal|rect(al|um)|lung|breast|liver|kidney"
    r"|renal|prostate|ovar(y|ian)|pancrea(s|tic)|brain|skin|bladder|thyroid|o?esophag(us|eal)"
    r"|hepatocellular|peripheral|bone|marrow|additional|new|ffpe|frozen|fresh"
)
# Each pattern is for a whole name, less its neutral words.
GROUP_NAMES = {
    "tumor": rf"t|((primary|metastatic|recurrent|invasive|malignant) )?({TUMOR})( primary)?"
    rf"|{SITES}",
    "normal": rf"n|(({TUMOR}) )?(adjacent )?(normal|adjacent)( adjacent)?( ({TUMOR}))?"
    rf"|((normal|healthy) )?controls?|healthy|nat|(adjacent )?(non?|para|peri) ?({TUMOR})",
    "resistant": r"((?!no[nt]? )\w*(platin|platinum|drug|chemo|taxel|inib|mab) ?)?resistant"
    r"|(in|non ?|not )sensitive",
    "sensitive": r"((?!no[nt]? )\w*(platin|platinum|drug|chemo|taxel|inib|mab) ?)?sensitive"
    r"|(non ?|not )resistant",
}


def group_of(name: object) -> str | None:
    """Which of `GROUPS` a name such as `Solid Tissue Normal` means, if all its words are known."""
    words = re.findall(r"[^\W_]+|[+?]|-$", normalize("NFKC", str(name)).lower())
    telling = " ".join(word for word in words if not re.fullmatch(NEUTRAL, word))
    for group, pattern in GROUP_NAMES.items():
        if re.fullmatch(pattern, telling):
            return group
    return None


def groups_of(names: Iterable[Any]) -> dict[Any, str | None]:
    """What each name means. `Primary` beside only `Metastasis` is a class of its own."""
    meant = {name: group_of(name) for name in names}
    sites = {str(name).lower() for name in meant}
    if len(sites) > 1 and all(re.fullmatch(SITES, name) for name in sites):
        return dict.fromkeys(meant)
    return meant


def log2(values: pd.DataFrame, scale: Scale, genes: Iterable[str] | None = None) -> pd.DataFrame:
    """Samples by `genes` on the log2 scale. Each sample is taken alone, so this cannot leak."""
    wanted = values if genes is None else values[list(genes)]
    if scale == "log2":
        return wanted
    precision = np.float32 if (wanted.dtypes == np.float32).all() else float
    logged = wanted.to_numpy(precision, copy=True)  # All that follows is done in place.
    if np.fmin.reduce(logged, axis=None, initial=0) < 0:
        raise InputError(f"Values on the scale `{scale}` cannot be negative. Are these log2?")
    if scale == "counts":
        with np.errstate(invalid="ignore"):
            logged /= values.sum(axis=1).to_numpy(precision)[:, None]
        logged *= 1e6
    logged += 1
    return pd.DataFrame(np.log2(logged, out=logged), wanted.index, wanted.columns)


def stage_number(samples: pd.DataFrame) -> pd.Series:
    """Stages I to IV as 1 to 4, and missing where the stage is unknown."""
    stages = samples.reindex(columns=["stage"])["stage"]
    return stages.map({stage: k + 1 for k, stage in enumerate(STAGES)}).astype(float)


def is_normal(samples: pd.DataFrame) -> pd.Series:
    """Which samples are marked as normal tissue."""
    groups = samples.reindex(columns=["group"])["group"]
    return groups.astype(str).str.lower() == "normal"


@dataclass(frozen=True, eq=False)
class Cohort:
    """Expression (samples by genes), a table of the same samples, and where both came from.

    Parameters
    ----------
    name
        What reports call the cohort.
    expression
        A row for each sample and a column for each gene.
    samples
        A row for each sample. It may hold `patient`, `group` (tumor/normal, resistant/sensitive,
        or other classes), `stage` (I to IV), `batch`, `tissue`, `resistance`, `age`, `sex`, any
        endpoint as `os_event` (0 or 1) with `os_months`, and any other column.
    scale
        `counts`, `linear` or `log2`.
    genes
        `subset` if the matrix holds only chosen genes.
    note, notes
        The caveat that a page must show, and what the reader did to the files.
    truth
        What the simulator planted.
    unmatched
        How many samples were left out for being in only one of the files.
    partial
        Whether this is only a part of what `accession` names.

    Examples
    --------
    >>> cohort = Cohort("ours", expression, samples, "log2")
    >>> cohort.tumors().log2()
    """

    name: str
    expression: pd.DataFrame
    samples: pd.DataFrame
    scale: Scale
    title: str = ""
    accession: str = ""
    genes: Literal["all", "subset"] = "all"
    note: str = ""
    notes: tuple[str, ...] = ()
    simulated: bool = False
    truth: dict[str, Any] = field(default_factory=dict)
    unmatched: int = 0
    partial: bool = False

    def __post_init__(self) -> None:
        if not self.expression.index.equals(self.samples.index):
            raise InputError(f"{self.name}: the matrix and the sample table list other samples.")
        self._check_matrix()
        if self.scale not in get_args(Scale):
            raise InputError(f"{self.name}: the scale must be one of {some(get_args(Scale))}.")
        if "group" in self.samples:
            given = self.samples["group"]
            meant = groups_of(given.dropna().unique())
            if all(meant.values()) and not set(meant) <= set(GROUPS):
                table = self.samples.assign(group=given.astype(object).map(meant))
                object.__setattr__(self, "samples", table)

    def _check_matrix(self) -> None:
        values = self.expression
        genes = values.columns
        faults = {
            "samples listed twice": values.index[values.index.duplicated()],
            "genes listed twice": genes[genes.duplicated()],
            "columns that are not numbers": genes[[t.kind not in "iufb" for t in values.dtypes]],
        }
        for fault, names in faults.items():
            if len(names):
                raise InputError(
                    f"{self.name} has {fault}: {some(names)}. `read_files` takes tables that are "
                    "not yet tidy."
                )

    def __len__(self) -> int:
        return len(self.samples)

    def __repr__(self) -> str:
        return f"Cohort({self.name}: {len(self)} samples, {self.expression.shape[1]} genes)"

    def has(self, *columns: str) -> bool:
        """Whether each of these sample columns is there, with at least one value."""
        return all(c in self.samples and self.samples[c].notna().any() for c in columns)

    def take(self, samples: pd.Series | Iterable[str]) -> Self:
        """The cohort cut down to a boolean mask, or to a list of sample names."""
        table = self.samples.loc[samples]
        if table.index.equals(self.samples.index):
            return self
        return replace(self, expression=self.expression.loc[table.index], samples=table)

    def select(self, genes: Iterable[str]) -> Self:
        """The cohort cut down to some genes. Counts keep their `library_size`."""
        self.check_counts()
        table = self.samples
        if self.scale == "counts" and self.genes == "all":
            totals = np.nansum(self.expression.to_numpy(), axis=1)
            table = table.assign(library_size=totals)
        return replace(self, expression=self.expression[list(genes)], samples=table, genes="subset")

    def tumors(self) -> Self:
        """Every sample that is not marked as normal."""
        return self.take(~is_normal(self.samples))

    def with_survival(self) -> Self:
        """One tumour for each patient who has a follow-up time above zero and a known status."""
        tumors = self.tumors()
        table = tumors.samples.reindex(columns=["os_months", "os_event"])
        known = tumors.take((table["os_months"] > 0) & table["os_event"].notna())
        return known.take(~known.patients.sort_index().duplicated())

    @property
    def patients(self) -> pd.Series:
        """The patient of each sample. A sample with no patient counts as its own."""
        own = self.samples.index.to_series().astype(str)
        if "patient" not in self.samples:
            return own
        return self.samples["patient"].astype(str).where(self.samples["patient"].notna(), own)

    @property
    def labels(self) -> pd.Series:
        """1 for a tumour or a resistant sample, else 0. Samples with no group are left out."""
        if not self.has("group"):
            raise InputError(f"{self.name} has no `group` column.")
        groups = self.samples["group"].dropna()
        if not groups.isin(GROUPS).all():
            raise InputError(
                f"The groups of {self.name} are {some(groups)}. This needs tumor and normal, or "
                "resistant and sensitive: rename them, as in --value group:A=tumor,B=normal."
            )
        return groups.isin(POSITIVE).astype(int)

    def check_counts(self) -> None:
        """Refuse counts of chosen genes, whose sum is no measure of sequencing depth."""
        if self.scale == "counts" and self.genes == "subset" and not self.has("library_size"):
            raise InputError(f"{self.name}: {CHOSEN_COUNTS}")

    def log2(self) -> pd.DataFrame:
        """Expression on the log2 scale, with counts taken per million."""
        self.check_counts()
        if self.scale == "counts" and self.genes == "subset":
            return log2(self.expression.div(self.samples["library_size"], axis=0) * 1e6, "linear")
        return log2(self.expression, self.scale)

    @cached_property
    def digest(self) -> str:
        """A hash of the content as understood, whatever the order of rows and columns."""
        table = self.samples.dropna(axis=1, how="all").sort_index().sort_index(axis=1)
        numeric = table.select_dtypes("number").columns
        table = table.astype(dict.fromkeys(numeric, "float32"))
        genes = self.expression.columns.argsort()
        names = map(str, self.expression.columns[genes])
        text = [self.scale, *names, table.rename_axis(None).to_csv()]
        digest = hashlib.sha256("\n".join(text).replace("\r\n", "\n").encode())
        values = self.expression.to_numpy()
        for rows in np.array_split(self.expression.index.argsort(), 1 + values.size // 2**22):
            # Single precision hides the last-digit differences between file formats.
            block = values.T[np.ix_(genes, rows)].T.astype("float32", order="C") + np.float32(0)
            block[np.isnan(block)] = np.nan
            digest.update(block.data)
        return digest.hexdigest()[:16]
