"""The facts that REMARK asks of a marker study, as far as an audit knows them."""

from collections.abc import Sequence

import pandas as pd

from oncorepro.cohort import Cohort
from oncorepro.errors import some
from oncorepro.methods.kaplan_meier import kaplan_meier
from oncorepro.outcomes import TimeToEvent
from oncorepro.report.text import words
from oncorepro.signatures.findings import Finding
from oncorepro.signatures.study import Study
from oncorepro.signatures.verdict import HOW

YOURS = "Not in the data: for the authors to add."


def patients(study: Study) -> pd.DataFrame:
    """A row for each cohort: who the patients are, and how many values are missing."""
    rows = {cohort.name: _describe(cohort, study) for cohort in study.cohorts}
    facts = [(name, *fact) for name, row in rows.items() for fact in row.items()]
    table = pd.DataFrame(facts, columns=["cohort", "fact", "value"])
    wide = table.pivot(index="fact", columns="cohort", values="value")
    return wide.loc[table["fact"].unique(), list(rows)].rename_axis(columns=None)


def _describe(cohort: Cohort, study: Study) -> dict[str, str]:
    facts = {"samples": words(len(cohort)), "patients": words(cohort.patients.nunique())}
    for outcome in study.outcomes:
        y = outcome.y(cohort)
        if not len(y):
            continue
        if isinstance(outcome, TimeToEvent):
            # Follow-up by the reverse Kaplan-Meier method: Schemper and Smith 1996.
            followed = kaplan_meier(y.assign(event=1 - y["event"]))["survival"]
            facts[outcome.unit] = f"{y['event'].sum():,} of {len(y):,}"
            facts["median follow-up, months"] = words(followed.index[followed <= 0.5].min(), 1)
        else:
            facts[outcome.name] = _column(cohort.samples.loc[y.index, outcome.name].astype(str))
    tumors = cohort.select([]).tumors()
    table = tumors.samples[~tumors.patients.duplicated()]
    for name in filter(tumors.has, dict.fromkeys([*study.covariates, "stage", "age", "sex"])):
        facts.setdefault(name, _column(table[name]))
    return {name.replace("_", " "): text for name, text in facts.items()}


def _column(values: pd.Series) -> str:
    known = values.dropna()
    gaps = f"; missing: {len(values) - len(known):,}" if len(known) < len(values) else ""
    if pd.api.types.is_numeric_dtype(known) and known.nunique() > 6:
        return f"median {known.median():.3g} ({known.min():.3g} to {known.max():.3g}){gaps}"
    counts = known.map(lambda v: f"{v:g}" if isinstance(v, float) else str(v)).value_counts()
    return words(counts.sort_index().head(12).to_dict()) + gaps


def remark(findings: Sequence[Finding], study: Study) -> pd.DataFrame:
    """The 20 items of McShane et al., Br J Cancer 93:387 (2005), for one signature."""
    signature = findings[0].signature
    first = findings[0].checks[0]
    chosen = f"on the patients of {study.cohorts[0].name}" if study.chosen_on_first else "elsewhere"
    sizes = {}
    results = {}
    gains = {}
    for finding in findings:
        for check in finding.checks:
            name = f"{check.arm.name}, {finding.outcome.question}"
            sizes[name] = f"{len(check.X):,} samples, {check.scored.size:,} {finding.outcome.unit}"
            results[name] = f"{finding.outcome.metric} {check.estimate}"
            if check.added is not None:
                gains[name] = check.added.gain
    methods = "Nothing was fitted."
    if signature.score == "refit":
        methods = (
            "Ridge regression of the classes or log-rank scores, with its penalty tuned inside "
            f"each of {study.effort.folds()} folds by patient, dealt {study.effort.rounds} times."
        )
    cohorts = [f"{c.name} ({c.title})" if c.title else c.name for c in study.cohorts]
    items = {
        "Marker and aims": f"{some(signature.genes, 30)}; chosen {chosen}. "
        f"Left out: {some(first.missing, 30) or 'none'}.",
        "Patients": words(cohorts),
        "Treatments": YOURS,
        "Specimens": YOURS,
        "Assay": f"Scales: {words({c.name: c.scale for c in study.cohorts})}. The protocol is "
        "for the authors to add.",
        "Case selection": "Every sample with the outcome and the genes; for survival, one tumour "
        "for each patient with follow-up above zero. Follow-up is in the table of patients.",
        "Endpoints": words([finding.outcome.question for finding in findings]),
        "Candidate variables": f"The genes. Covariates, where known: {words(study.covariates)}. "
        "None was selected here.",
        "Sample size": f"All available samples; no power calculation. {words(sizes)}.",
        "Statistical methods": f"The score is {HOW[signature.score]}. {methods} Intervals come "
        f"from {study.effort.bootstraps:,} resamples of the patients. No value was imputed.",
        "Marker values": "Log2 (counts per million, for counts), and continuous. Curves split the "
        "scores at a published cut-off or at their median; no cut-off was searched for.",
        "Flow of patients": "See the table of samples left after each step.",
        "Characteristics": "See the table of patients.",
        "Relation to standard variables": "See the table of correlations.",
        "Univariable results": words(results),
        "Multivariable results": "See the tables of genes and of the score with the covariates.",
        "With standard variables": f"Gain over the covariates: {words(gains)}.",
        "Further checks": "Random genes, shuffled outcomes, proliferation and, for survival, "
        f"proportional hazards. Validation: {words([c.name for c in study.cohorts[1:]])}.",
        "Interpretation and limits": "See the verdict.",
        "Implications": YOURS,
    }
    numbers = pd.RangeIndex(1, len(items) + 1, name="item")
    return pd.DataFrame({"topic": list(items), "this run": list(items.values())}, numbers)
