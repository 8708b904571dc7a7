"""Cox and logistic models as versioned JSON, and the scores they give to new samples."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import TypeAdapter
from scipy.special import expit

from oncorepro.audit import scale
from oncorepro.cohort import Cohort, Scale, stage_number
from oncorepro.data.genes import spellings
from oncorepro.data.symbols import Folder
from oncorepro.errors import InputError, some

FORMAT = 1
USE = "For research only, not for clinical use."
CLINICAL = ("stage", "age")
Kind = Literal["cox", "logistic"]


@dataclass(frozen=True)
class Model:
    """`intercept + sum(coefficient * term)`: a log relative hazard (Cox) or log odds (logistic).

    A gene's term is its value in `Cohort.log2()`, less the mean of any `reference_genes`.
    `stage` counts from 1 to 4 and `age` is in years. `profile` has the training mean and spread
    of the model's genes and of some steady ones, by which data on another scale is recognised;
    `farthest` is how far from that profile a training sample lay, and `extremes` how far another
    mix of patients could move it.
    """

    kind: Kind
    outcome: str
    scale: Scale
    trained_on: dict[str, Any]
    intercept: float
    coefficients: dict[str, float]
    reference_genes: list[str]
    cutoff: dict[str, Any] | None
    profile: dict[str, list[float]]
    farthest: float
    extremes: dict[str, list[float]] = field(default_factory=dict)

    @property
    def genes(self) -> list[str]:
        """The genes that a sample needs."""
        return [term for term in self.coefficients if term not in CLINICAL] + self.reference_genes

    def predict(
        self, cohort: Cohort, reference: Cohort | None = None, knowledge: Folder = None
    ) -> pd.DataFrame:
        """Score new samples. Each row comes from its own sample alone.

        Parameters
        ----------
        cohort
            The samples. A missing gene or value, or a scale unlike the training data's, is refused.
        reference
            A cohort from the samples' platform, with a mix of patients like the training cohort's.
            The rescaling that gives its genes the training mean and spread is applied to them.
        knowledge
            A folder with HGNC's table, by which genes are found under other names.

        Returns
        -------
        pandas.DataFrame
            `score` (relative hazard, or probability), `linear_predictor` and any `call`.
        """
        expected = reference.scale if reference else self.scale
        per_million = expected == "counts" and cohort.has("library_size")
        if cohort.scale != expected and not (per_million and cohort.scale == "linear"):
            raise InputError(
                f"The values of {cohort.name} are {cohort.scale}, and those of the "
                f"{'reference' if reference else 'training'} cohort {expected}. If the first is "
                "wrong, say so with --scale. For another platform, name a cohort measured in the "
                "same way with --reference."
            )
        values = self._values(cohort, knowledge)
        if reference:
            values = self._rescaled(values, self._values(reference, knowledge))
        gaps = values[self.genes].isna()
        _refuse_gaps(gaps.loc[:, ~gaps.columns.duplicated()])
        self._refuse_unlike(values)
        terms = values.join(clinical_terms(cohort, [c for c in CLINICAL if c in self.coefficients]))
        _refuse_gaps(terms[list(self.coefficients)].isna())
        linear = self.intercept + sum(terms[name] * b for name, b in self.coefficients.items())
        score = np.exp(linear) if self.kind == "cox" else expit(linear)
        table = pd.DataFrame({"score": score, "linear_predictor": linear})
        if cut := self.cutoff:
            table["call"] = np.where(score > cut["score"], cut["above"], cut["below"])
        return table.rename_axis("sample")

    def distance(self, values: pd.DataFrame) -> pd.Series:
        """For each sample, how many training spreads its median gene lies from the mean."""
        return scale.distance(self.profile, values)

    def is_shifted(self, cohort: Cohort, knowledge: Folder = None) -> bool:
        """Whether the cohort's means lie so far off that a chapter would adapt it.

        `predict` still scores it, and its ranking of the samples hardly suffers. Its calls may.

        Parameters
        ----------
        cohort, knowledge
            As for `predict`.

        Returns
        -------
        bool
        """
        values = self._values(cohort, knowledge)
        return scale.shifted(self.profile, self.extremes, self.trained_on["samples"], values)

    def _values(self, cohort: Cohort, knowledge: Folder) -> pd.DataFrame:
        measured = spellings(self.profile, cohort.expression.columns, knowledge)
        if absent := [gene for gene in self.genes if gene not in measured]:
            raise InputError(
                f"{cohort.name} lacks genes that the model needs: {some(absent, 30)}. If it has "
                "them under other names, pass --knowledge with a folder that holds HGNC's table."
            )
        logs = cohort.select(dict.fromkeys(measured.values())).log2()
        values = logs[list(measured.values())].set_axis(list(measured), axis=1)
        return _relative(values, self.reference_genes)

    def _rescaled(self, values: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
        if len(reference) < 10:
            raise InputError(f"A reference cohort needs 10 samples; this has {len(reference)}.")
        if scale.runs_backwards(self.profile, reference):
            raise InputError(
                "In the reference cohort the genes that were highest in training are the lowest. "
                "If these are Ct or delta Ct values, which fall with expression, say --scale ct."
            )
        spread = reference.std()
        varies = spread > 1e-9
        if flat := [g for g in self.genes if g not in self.reference_genes and not varies[g]]:
            raise InputError(f"The reference cohort cannot rescale {some(flat)}: no variation.")
        profile = pd.DataFrame(self.profile, index=["mean", "sd"])
        z = (values - reference.mean()) / spread.where(varies, np.inf)
        return (z * profile.loc["sd"] + profile.loc["mean"])[values.columns]

    def _refuse_unlike(self, values: pd.DataFrame) -> None:
        distance = scale.unlike(self.profile, self.farthest, values)
        if len(distance):
            raise InputError(
                f"The values of {some(distance.index)} are on a scale unlike "
                f"the training data's: their median gene is up to {distance.max():.1f} standard "
                "deviations away. Counts need the whole matrix, not only the model's genes; "
                "log10 or Ct values need --scale. For another platform, name a cohort from that "
                "platform with --reference."
            )


def clinical_terms(cohort: Cohort, names: Sequence[str]) -> pd.DataFrame:
    """`stage` as 1 to 4 and `age` in years."""
    if absent := [name for name in names if not cohort.has(name)]:
        raise InputError(f"The model needs {some(absent)}. Give a sample sheet with --samples.")
    return cohort.samples.assign(stage=stage_number)[list(names)].astype(float)


def _relative(values: pd.DataFrame, reference_genes: list[str]) -> pd.DataFrame:
    return values.sub(values[reference_genes].mean(axis=1), axis=0) if reference_genes else values


def _refuse_gaps(gaps: pd.DataFrame) -> None:
    if gaps.any(axis=None):
        raise InputError(
            f"{some(gaps.columns[gaps.any()])} has no value in {some(gaps.index[gaps.any(axis=1)])}"
            ". Remove those samples: a missing value is never filled in."
        )


def save_model(
    path: str | Path,
    kind: Kind,
    training: Cohort,
    coefficients: pd.Series,
    outcome: str,
    *,
    intercept: float = 0.0,
    center: pd.Series | np.ndarray | float = 0.0,
    spread: pd.Series | np.ndarray | float = 1.0,
    reference_genes: Sequence[str] = (),
    cutoff: tuple[float, str, str] | None = None,
) -> Model:
    """Save `intercept + sum(coefficients * (term - center) / spread)`; see `Model` for the terms.

    `training` holds the samples that the model was fitted on, and `outcome` says in words what a
    high score means. `cutoff` is a score, the call above it, and the call at or below it.
    """
    slopes = (coefficients / spread).astype(float)
    references = list(reference_genes)
    values = training.log2()
    steady = scale.steady_genes(values)
    genes = [term for term in slopes.index if term not in CLINICAL]
    values = _relative(values[list(dict.fromkeys([*genes, *references, *steady]))], references)
    model = Model(
        kind,
        outcome,
        training.scale,
        {"name": training.name, "samples": len(training), "simulated": training.simulated},
        float(intercept - (slopes * center).sum(skipna=False)),
        slopes.to_dict(),
        references,
        {"score": float(cutoff[0]), "above": cutoff[1], "below": cutoff[2]} if cutoff else None,
        scale.profile_of(values),
        farthest=0,
    )
    farthest = float(model.distance(values).max())
    model = replace(model, farthest=farthest, extremes=scale.extremes_of(model.profile, values))
    text = json.dumps({"format": FORMAT, "use": USE} | asdict(model), indent=1, allow_nan=False)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text + "\n", encoding="utf-8")
    return model


def save_logistic(
    path: str | Path,
    pipeline: Any,
    training: Cohort,
    genes: Sequence[str],
    classes: tuple[str, str] | None = None,
) -> Model:
    """Save a fitted pipeline of a scaler and a logistic regression.

    `classes` names the class of a high score, then the other; by default those of `group`.
    """
    scaler = pipeline[0]
    fitted = pipeline[-1]
    if classes is None:
        resistance = training.samples["group"].eq("resistant").any()
        classes = ("resistant", "sensitive") if resistance else ("tumor", "normal")
    high, low = map(str, classes)
    return save_model(
        path,
        "logistic",
        training,
        pd.Series(fitted.coef_[0], list(genes)),
        f"the probability of {high}, not {low}, at the training cohort's mix of the two",
        intercept=fitted.intercept_[0],
        center=scaler.mean_,
        spread=scaler.scale_,
        cutoff=(0.5, high, low),
    )


def load_model(path: str | Path) -> Model:
    """Read a saved model.

    Parameters
    ----------
    path
        A file from `models/` in a chapter's output.

    Returns
    -------
    Model

    Examples
    --------
    >>> load_model("audit/models/survival.json").predict(read_cohort("new-patients"))
    """
    try:
        fields = json.loads(Path(path).read_bytes())
        version = float(fields["format"])
        if version <= FORMAT:
            return _checked(TypeAdapter(Model).validate_python(fields))
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError) as error:
        raise InputError(
            f"{path} is not a saved model, or is damaged. Use a file from `models/` in a "
            "chapter's output."
        ) from error
    raise InputError(f"{path} has format {version:g}; this version reads {FORMAT}. Please upgrade.")


def _checked(model: Model) -> Model:
    """What the types of the fields leave unsaid."""
    numbers = [model.intercept, model.farthest, *model.coefficients.values()]
    for gene in [*model.genes, *model.profile]:
        mean, spread = model.profile[gene]
        numbers += [mean, spread]
    for low, high in model.extremes.values():
        numbers += [low, high]
    if cut := model.cutoff:
        numbers.append(cut["score"])
        if not all(isinstance(cut[side], str) for side in ("above", "below")):
            raise ValueError("A call has no name.")
    if not model.trained_on["samples"] >= 1:
        raise ValueError("There was no training sample.")
    if not model.coefficients or not np.isfinite(numbers).all():
        raise ValueError("There is no coefficient, or a number is not finite.")
    return model
