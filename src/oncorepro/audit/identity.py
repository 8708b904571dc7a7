"""Know a sample by its values and its clinical row, whatever its name, rounding or scale.

No threshold on a correlation will do, since unrelated tumours reach 0.94. What marks a repeat is
that it matches far better than the next best sample does. The only two samples of a rare tissue
do so too, and no measure of likeness tells them from replicates. Only what is fixed in a donor,
such as sex, can part them.
"""

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from scipy.stats import false_discovery_control

from oncorepro.audit import crowds
from oncorepro.audit.crowds import Pairs, beyond_chance, blocks
from oncorepro.cohort import Cohort
from oncorepro.methods.adaptation import standard
from oncorepro.methods.outcome import endpoint_table, endpoints

GENES = 2000  # The most variable genes, which are compared.
FEW_GENES = 100  # Below this a correlation is rough, and near-equal values are sought too.
LEAD = 0.5  # In Fisher's z: how far a match must lead the next best sample.
COPIES = 5  # The most further copies of one sample that are looked for within a cohort.
HALF_DAY = 0.0165  # In months.
Y_GENES = ["DDX3Y", "EIF1AY", "KDM5D", "RPS4Y1"]  # Expressed in every male tissue.


def shared_samples(first: Cohort, second: Cohort) -> list[tuple[str, str]]:
    """The pairs of samples, one from each cohort, that are the same sample or patient."""
    genes = _variable_genes(first, second)
    left = _values(first, genes)
    right = _values(second, genes)
    pairs = _near_equal(left, right)
    if 2 <= len(genes) < FEW_GENES:
        pairs |= _as_a_crowd(first, second, left[:, :20], right[:, :20])
    closest: Pairs = set()
    if len(genes) >= 10:
        forth, ahead = _best(left, right, second.patients)
        back, behind = _best(right, left, first.patients)
        theirs = second.patients.to_numpy()
        for i, j in enumerate(forth):
            closest.add((i, j))
            mutual = theirs[forth[back[j]]] == theirs[j]
            if mutual and min(ahead[i], behind[j]) >= _lead(len(genes)):
                pairs |= {(i, j), (back[j], j)}
    if 2 <= len(genes) < FEW_GENES:
        pairs = crowds.completed(left[:, :20], right[:, :20], pairs)
    alike, chance = _same_row(first, second)
    if len(alike) >= 5 and beyond_chance(len(alike), chance, 1e-6):
        pairs |= alike
    elif chance < 0.002 * len(second):
        pairs |= alike & closest
    return [(first.samples.index[i], second.samples.index[j]) for i, j in sorted(pairs)]


def replicates(cohort: Cohort) -> list[tuple[str, str]]:
    """The pairs of samples within a cohort that may be one patient's, yet are not marked so."""
    genes = _variable_genes(cohort, cohort)
    values = _values(cohort, genes)
    pairs = _near_equal(values, None)
    pairs |= crowds.in_tight_sets(values[:, :200])
    if len(genes) >= 10 and len(cohort) >= 12:
        pairs |= _standing_apart(values)
    if cohort.has("age"):
        alike, chance = _same_row(cohort, cohort)
        if beyond_chance(len(alike), chance, 0.002):
            pairs |= alike
    patients = cohort.patients.to_numpy()
    names = cohort.samples.index
    ordered = sorted({(min(pair), max(pair)) for pair in pairs})
    unmarked = [(i, j) for i, j in ordered if patients[i] != patients[j]]
    markers = _sex_markers(cohort)
    found = []
    for i, j in unmarked:
        if _two_people(cohort, [i, j]):
            continue
        if not _two_sexes(markers[i] - markers[j], values[i] - values[j]):
            found.append((names[i], names[j]))
    return found


def _as_a_crowd(first: Cohort, second: Cohort, left: np.ndarray, right: np.ndarray) -> Pairs:
    """Repeats among a few genes: rounded, rescaled, or under the same names or in one order."""
    pairs = crowds.equal_but_for_rounding(left, right)
    if min(len(left), len(right)) >= 3:
        rescaled = _nearest(*crowds.aligned(left[:, :9], right[:, :9]))
        if crowds.is_crowd(rescaled):
            pairs |= rescaled
    places = second.samples.index.get_indexer(first.samples.index)
    pairs |= crowds.borne_out(left, right, [(i, j) for i, j in enumerate(places) if j >= 0])
    in_order = [(i, i) for i in range(min(len(left), len(right)))]
    return pairs | crowds.borne_out(left, right, in_order)


def _two_people(cohort: Cohort, pair: list[int]) -> bool:
    """Whether the sheet rules out one patient, by sex or by over five years of age."""
    rows = cohort.samples.iloc[pair].reindex(columns=["sex", "age"])
    ages = pd.to_numeric(rows["age"], errors="coerce")
    return rows["sex"].nunique() > 1 or ages.max() - ages.min() > 5


def _sex_markers(cohort: Cohort) -> np.ndarray:
    """Each sample's XIST, and its mean over the Y genes. NaN where they were not measured."""
    table = cohort.expression.reindex(columns=["XIST", *Y_GENES])
    logs = pd.DataFrame(_logs(cohort, table), columns=table.columns)
    return np.column_stack([logs["XIST"], logs[Y_GENES].mean(axis=1)])


def _two_sexes(marker_gaps: np.ndarray, gene_gaps: np.ndarray) -> bool:
    """Whether one sample has far more XIST, and the other far more of the Y genes.

    A tumour often loses one of the two, so both must differ: fourfold, and by three times the
    spread of the pair's other differences.
    """
    if not marker_gaps.prod() < 0:
        return False
    return bool(np.abs(marker_gaps).min() > max(2, 3 * gene_gaps.std()))


def _logs(cohort: Cohort, table: pd.DataFrame) -> np.ndarray:
    values = table.to_numpy(dtype=np.float32)
    return values if cohort.scale == "log2" else np.log2(np.maximum(values, 0) + 1)


def _variable_genes(first: Cohort, second: Cohort) -> pd.Index:
    """The shared genes that vary most in both, judged on at most 300 samples of each."""
    shared = first.expression.columns.intersection(second.expression.columns).sort_values()
    ranks = []
    for cohort in dict.fromkeys([first, second]):
        rows = np.argsort(cohort.samples.index.astype(str))[:: len(cohort) // 300 + 1]
        values = _logs(cohort, cohort.expression.iloc[rows][shared])
        known = np.isfinite(values).mean(axis=0) >= 0.8
        spread = pd.Series(np.nanstd(values[:, known], axis=0), shared[known])
        ranks.append(spread[spread > 0].rank())
    return pd.concat(ranks, axis=1).dropna().min(axis=1).nlargest(GENES).index


def _values(cohort: Cohort, genes: pd.Index) -> np.ndarray:
    """Log values, in which a gap takes the gene's mean."""
    values = _logs(cohort, cohort.expression[genes])
    return np.where(np.isfinite(values), values, np.nanmean(values, axis=0))


def _profiles(values: np.ndarray) -> np.ndarray:
    """Rows whose products are correlations over standardised genes, free of sequencing depth."""
    level = values - values.mean(axis=1, keepdims=True)
    return standard(standard(level).T).T / np.float32(np.sqrt(values.shape[1]))


def _fisher(correlation: np.ndarray) -> np.ndarray:
    return np.arctanh(np.clip(correlation, -0.999, 0.999))


def _lead(genes: int) -> float:
    return max(LEAD, 6 / np.sqrt(genes - 3))


def _best(values: np.ndarray, others: np.ndarray, patients: pd.Series) -> tuple[np.ndarray, ...]:
    """Each sample's best match among `others`, and its lead over any other patient's sample."""
    left = _profiles(values)
    right = _profiles(others)
    owners = pd.factorize(patients)[0]
    best = np.zeros(len(left), dtype=int)
    lead = np.zeros(len(left))
    for rows in blocks(len(left)):
        correlation = left[rows] @ right.T
        best[rows] = correlation.argmax(axis=1)
        rival = np.where(owners == owners[best[rows], None], 0, correlation).max(axis=1)
        lead[rows] = _fisher(correlation.max(axis=1)) - _fisher(rival)
    return best, lead


def _standing_apart(values: np.ndarray) -> Pairs:
    """Samples that each count the other among a few matches far ahead of all the rest."""
    profiles = _profiles(values)
    most = min(COPIES, len(values) // 6)
    lead = _lead(values.shape[1])
    named: Pairs = set()
    for rows in blocks(len(values)):
        correlation = profiles[rows] @ profiles.T
        correlation[np.arange(len(rows)), rows] = -1
        nearest = np.argpartition(-correlation, np.arange(most + 1), axis=1)[:, : most + 1]
        z = _fisher(np.take_along_axis(correlation, nearest, axis=1).clip(0))
        # A few samples of another tissue stand apart too, so a group needs twice a pair's lead.
        ahead = -np.diff(z, axis=1) >= lead * np.minimum(np.arange(1, most + 1), 2)
        for row, place in np.argwhere(ahead):
            named |= {(rows[row], other) for other in nearest[row, : place + 1]}
    return {(i, j) for i, j in named if (j, i) in named}


def _near_equal(values: np.ndarray, others: np.ndarray | None) -> Pairs:
    """Samples whose values all but coincide, as given or standardised. None looks within."""
    if values.shape[1] < 2:
        return set()
    views = [(values, others)]
    if others is not None and values.shape[1] < FEW_GENES:
        views.append((standard(values), standard(others)))
    pairs: Pairs = set()
    for left, right in views:
        pairs |= _nearest(left[:, :20], None if right is None else right[:, :20])
    return pairs


def _nearest(left: np.ndarray, right: np.ndarray | None) -> Pairs:
    """In d dimensions, the ratio of the two nearest distances to the power d is uniform by chance.

    Genes are correlated, so d is taken to be well under their number.
    """
    within = right is None
    tree = KDTree(left if right is None else right)
    if tree.n < 3:
        return set()
    distances, nearest = tree.query(left, k=3)
    is_self = nearest == np.arange(len(left))[:, None] if within else np.zeros(nearest.shape, bool)
    order = np.argsort(is_self, axis=1, kind="stable")
    distances = np.take_along_axis(distances, order, axis=1)
    nearest = np.take_along_axis(nearest, order, axis=1)
    step = np.diff(np.unique(left[:, 0])).min(initial=1)  # Coarse values coincide by chance.
    ratio = (distances[:, 0] + step / 2) / (distances[:, 1] + step / 2)
    p = ratio ** (min(left.shape[1], 9) * 2 / 3)
    return {(int(i), nearest[i, 0]) for i in np.flatnonzero(false_discovery_control(p) < 0.002)}


def _same_row(first: Cohort, second: Cohort) -> tuple[Pairs, float]:
    """Patients with the same follow-up, age and sex, and how many such pairs chance would give.

    Chance is the mean count when one side's follow-up is moved by a few months.
    """
    prefixes = [p for p in endpoints(first.samples) if p in endpoints(second.samples)]
    if not prefixes:
        return set(), np.inf
    columns = [name for name in ("age", "sex") if first.has(name) and second.has(name)]
    left = _clinical(first, prefixes[0], columns)
    right = _clinical(second, prefixes[0], columns)

    def matches(shift: int) -> Pairs:
        if left.empty or right.empty:
            return set()
        tree = KDTree(right[["time"]])
        near = tree.query_ball_point(left[["time"]] + shift, HALF_DAY)
        candidates = left.assign(other=[right.index[rows] for rows in near]).explode("other")
        candidates = candidates.dropna(subset="other")
        same = candidates["facts"].to_numpy() == right["facts"].loc[candidates["other"]].to_numpy()
        found = zip(candidates.index[same], candidates["other"][same], strict=True)
        return {(i, j) for i, j in found if first is not second or (i < j or shift)}

    moved = np.mean([len(matches(shift)) for shift in (-4, -3, -2, -1, 1, 2, 3, 4)])
    return matches(0), float(moved / 2 if first is second else moved)


def _clinical(cohort: Cohort, prefix: str, columns: list[str]) -> pd.DataFrame:
    """`time` and the other `facts` of each patient, by position. Heaped times tell nothing."""
    table = endpoint_table(cohort.samples, prefix)
    for name in columns:
        column = cohort.samples[name]
        is_age = name == "age"
        table[name] = np.floor(pd.to_numeric(column, errors="coerce")) if is_age else column
    first = ~cohort.patients.duplicated().to_numpy()
    table = table.reset_index(drop=True)[first].dropna()
    table = table[table["time"] > 0]
    sharing = table.groupby("time")["event"].transform("size")
    table = table[sharing <= max(4, 3 * sharing.median())] if len(table) else table
    facts = [str(row) for row in table.drop(columns="time").to_numpy(dtype=object).tolist()]
    return pd.DataFrame({"time": table["time"], "facts": facts})
