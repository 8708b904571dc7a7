"""The words of a signature audit: its verdict, and the facts that REMARK asks for."""

from dataclasses import dataclass

import pandas as pd

from oncorepro.audit.controls import Control
from oncorepro.audit.metrics import Estimate
from oncorepro.cohort import Cohort
from oncorepro.methods.kaplan_meier import kaplan_meier
from oncorepro.report.text import words
from oncorepro.signatures.tasks import Groups

YOURS = "Not in the data: for the authors to add."


@dataclass(eq=False)
class Check:
    """The signature on one cohort. It is `independent` if the genes were chosen elsewhere."""

    task: Groups
    X: pd.DataFrame
    mode: str
    scores: pd.Series
    estimate: Estimate
    independent: bool
    random: Control | None = None
    shuffled: Control | None = None
    added: pd.Series | None = None

    @property
    def name(self) -> str:
        return self.task.cohort.name

    @property
    def works(self) -> bool:
        """Folds share patients, which narrows their interval, so they must beat shuffles too."""
        return self.estimate.low > 0.5 and (not self.shuffled or self.shuffled.p <= 0.05)

    @property
    def adds(self) -> bool:
        """By the likelihood-ratio test where there is one, or else by the interval of the gain."""
        if self.added is None or not self.works or self.added["gain"] <= 0:
            return False
        return bool(self.added["p"] < 0.05 if "p" in self.added else self.added["low"] > 0)


def verdict(checks: list[Check]) -> str:
    """A few sentences on one outcome. The first check is the cross-validation."""
    own, evidence = checks[0], [check for check in checks if check.independent]
    opening, metric = f"For {own.task.question},", own.task.metric
    aside = (
        f"The cross-validated {metric} in {own.name} is {own.estimate}, which is no evidence: the "
        "genes are taken to have been chosen there."
    )
    if not evidence:
        nothing = "this run cannot show that the signature works: no validation cohort tests it."
        return f"{opening} {nothing} {aside}"
    works = [check for check in evidence if check.works]
    if works:
        finding = f"the signature does better than chance in {_share(works, evidence)}."
    else:
        finding = "there is no clear evidence that the signature does better than chance."
    figures = [
        f"{t.estimate} in {t.name}"
        + (f", with {t.X.shape[1]} of the genes" if t.X.shape[1] < own.X.shape[1] else "")
        for t in evidence
    ]
    sentences = [opening, finding, f"Its {metric} is {'; '.join(figures)}."]
    if controlled := [check for check in evidence if check.random and works]:
        beaten = [t for t in controlled if t.random and t.random.p <= 0.05 and t.works]
        medians = words([check.random.median for check in controlled if check.random])
        result = f"It beats them in {words([t.name for t in beaten])}"
        if rest := [t.name for t in controlled if t not in beaten]:
            result += f", but not in {words(rest)}"
        sentences.append(f"Random panels of the same size reach a median of {medians}.")
        sentences.append(f"{result if beaten else 'It does not clearly beat them'}.")
    if adjusted := [check for check in evidence if check.added is not None and works]:
        adding = [check.name for check in adjusted if check.adds]
        known = words(sorted({c.split()[0] for t in adjusted for c in t.task.covariates()}))
        gain = f"It adds information beyond {known} in {words(adding)}."
        sentences.append(gain if adding else f"It adds nothing clear beyond {known}.")
    return " ".join(sentences + [aside] * (not own.independent))


def _share(some: list[Check], of: list[Check]) -> str:
    if len(of) == 1:
        return "the one cohort that tests it"
    return f"{len(some)} of the {len(of)} cohorts that test it"


def describe(cohort: Cohort) -> dict[str, str]:
    """Who the patients are, and how many values are missing."""
    tumors = cohort.tumors()
    table = tumors.samples[~tumors.patients.duplicated()]
    facts = {"samples": words(len(cohort)), "patients": words(cohort.patients.nunique())}
    if cohort.has("group"):
        facts["group"] = words(cohort.samples["group"].value_counts().to_dict())
    for name in filter(tumors.has, ("stage", "sex")):
        facts[name] = words(table[name].fillna("missing").value_counts().sort_index().to_dict())
    if tumors.has("age"):
        low, median, high = table["age"].quantile([0, 0.5, 1])
        missing = table["age"].isna().sum()
        facts["age"] = f"median {median:.0f} ({low:.0f} to {high:.0f}); missing: {missing}"
    if len(y := cohort.with_survival().samples):
        # Follow-up by the reverse Kaplan-Meier method: Schemper and Smith 1996.
        followed = kaplan_meier(y.assign(os_event=1 - y["os_event"]))["survival"]
        months = followed.index[followed <= 0.5].min()
        facts["deaths"] = f"{y['os_event'].sum():.0f} of {len(y):,}"
        facts["median follow-up, months"] = words(months, 1)
    return facts


def remark(checks: dict[str, list[Check]], absent: list[str], folds: int) -> pd.DataFrame:
    """The 20 items of McShane et al., Br J Cancer 93:387 (2005), as far as a run knows them."""
    own, every = [each[0] for each in checks.values()], sum(checks.values(), [])
    cohorts = {check.name: check.task.cohort for check in every}
    genes = words(list(dict.fromkeys(gene for check in own for gene in check.X)))
    chosen = "elsewhere" if own[0].independent else f"on {own[0].name}"
    sizes = {f"{t.name}, {t.task.name}": f"{len(t.scores):,} samples" for t in every}
    sizes |= {
        f"{t.name}, survival": f"{len(t.scores):,} patients, {t.task.size()} deaths"
        for t in checks.get("survival", [])
    }
    gains = {f"{t.name}, {t.task.metric}": t.added["gain"] for t in every if t.added is not None}
    models = {"group": "logistic", "survival": "Cox"}
    hazards = "See the table of hazard ratios." if "survival" in checks else "No survival model."
    items = {
        "Marker and aims": f"{genes}; chosen {chosen}. Left out: {words(absent)}.",
        "Patients": words(
            [f"{c.name} ({c.title})" if c.title else c.name for c in cohorts.values()]
        ),
        "Treatments": YOURS,
        "Specimens": YOURS,
        "Assay": f"Scales: {words({n: c.scale for n, c in cohorts.items()})}. The protocol "
        "is for the authors to add.",
        "Case selection": "Every sample with the outcome and the genes; for survival, one tumour "
        "for each patient with follow-up above zero. Follow-up is in the table of patients.",
        "Endpoints": words([check.task.question for check in own]),
        "Candidate variables": "The genes, and stage and age where known. None was selected here.",
        "Sample size": f"All available samples; no power calculation. {words(sizes)}.",
        "Statistical methods": f"Ridge {words([models[name] for name in checks])} regression, "
        f"in {folds} folds by patient, with bootstrap intervals. No value was imputed.",
        "Marker values": "Log2 (counts per million, for counts), standardised and continuous. "
        "Curves split each cohort's scores at their median, for display only.",
        "Flow of patients": "See the table of samples left after each step.",
        "Characteristics": "See the table of patients.",
        "Relation to standard variables": "See the table of correlations with stage and age.",
        "Univariable results": words({f"{t.name}, {t.task.metric}": t.estimate for t in every}),
        "Multivariable results": f"Each gene's weight is in the table of genes. {hazards}",
        "With standard variables": f"Gain over stage and age: {words(gains)}.",
        "Further checks": "Shuffled labels, random panels and, for survival, proportional hazards. "
        f"Validation: {words([name for name in cohorts if name != own[0].name])}.",
        "Interpretation and limits": "See the verdict. The genes were given new weights, so this "
        "is no test of a published formula.",
        "Implications": YOURS,
    }
    numbers = pd.RangeIndex(1, len(items) + 1, name="item")
    return pd.DataFrame({"topic": list(items), "this run": list(items.values())}, numbers)
