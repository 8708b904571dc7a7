"""Make cohorts fit to be evidence: a patient counts once, and never on both sides of a test."""

from dataclasses import replace
from weakref import WeakKeyDictionary, WeakSet

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from oncorepro.audit.identity import replicates, shared_samples
from oncorepro.cohort import Cohort
from oncorepro.errors import InputError, some

FEWEST = 6  # Samples that must be left of a validation cohort.
# Cohorts never change, so what was found about them is kept for as long as they live.
_marked: WeakSet[Cohort] = WeakSet()
_shared: WeakKeyDictionary[Cohort, WeakKeyDictionary[Cohort, list[str]]] = WeakKeyDictionary()


def with_replicates(cohort: Cohort) -> Cohort:
    """The cohort, with one `patient` for samples that may be replicates, and a note on them."""
    pairs = [] if cohort in _marked else replicates(cohort)
    if pairs:
        codes, patients = pd.factorize(cohort.patients, sort=True)
        ends = pd.Series(codes, cohort.samples.index).loc[np.ravel(pairs)].to_numpy()
        links = coo_array((np.ones(len(pairs)), (ends[::2], ends[1::2])), (len(patients),) * 2)
        groups = connected_components(links, directed=False)[1]
        joined = pd.Series(patients).groupby(groups).transform("first").to_numpy()
        note = (
            f"{len(set(np.ravel(pairs))):,} samples are so alike, in their values or clinical "
            "rows, that they may be replicates or close relatives. To be safe, each set counts "
            "once and stays in one fold: "
            f"{some(' with '.join(map(str, pair)) for pair in pairs)}."
        )
        samples = cohort.samples.assign(patient=joined[codes])
        cohort = replace(cohort, samples=samples, notes=(*cohort.notes, note))
    _marked.add(cohort)
    return cohort


def repeated(cohort: Cohort, other: Cohort) -> list[str]:
    """The samples of `cohort` whose patient is also in `other`."""
    if cohort is other:
        return list(cohort.samples.index)
    known = _shared.setdefault(cohort, WeakKeyDictionary())
    if other not in known:
        matched = [own for own, _ in shared_samples(cohort, other)]
        patients = cohort.patients
        known[other] = list(patients.index[patients.isin(patients.loc[matched])])
    return known[other]


def overlap(cohort: Cohort, other: Cohort) -> int:
    """How many samples of `cohort` have their patient in `other` too."""
    return len(repeated(cohort, other))


def independent(cohort: Cohort, *used: Cohort) -> Cohort:
    """`cohort` without the patients who are in a cohort that was `used`, and a note on them.

    It is refused if next to nothing is left: the few that seem new are then more likely to be
    repeats that were missed.
    """
    repeats = {other: repeated(cohort, other) for other in used}
    sources = some(other.name for other, samples in repeats.items() if samples)
    keep = ~cohort.samples.index.isin([name for samples in repeats.values() for name in samples])
    if keep.all():
        return cohort
    count = f"{(~keep).sum():,} of its {len(cohort):,} samples"
    if keep.sum() < max(FEWEST, 0.1 * len(cohort)):
        raise InputError(
            f"{cohort.name} holds the same samples as {sources}: {count} are there too, so it "
            "cannot be a test. Validate on other patients."
        )
    note = f"{count} are also in {sources}, and were left out."
    rest = replace(cohort.take(cohort.samples.index[keep]), notes=(*cohort.notes, note))
    _shared[rest] = WeakKeyDictionary({other: [] for other in used})
    if cohort in _marked:
        _marked.add(rest)
    return rest
