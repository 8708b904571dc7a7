"""Every estimator of the package meets scikit-learn's checks, or says why one cannot apply.

A new estimator needs an entry in `EXAMPLES`, and one in `ON_ARRAYS` or `TABLES_ONLY`.
"""

import copy
import importlib
import inspect
import pickle
import pkgutil

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.base import BaseEstimator, clone
from sklearn.metrics import accuracy_score
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import ClassifierTags, estimator_checks
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

import oncorepro
from oncorepro.errors import InputError
from oncorepro.methods.classifiers import SVM
from oncorepro.methods.combat import ComBat
from oncorepro.methods.cox import CoxModel
from oncorepro.methods.edges import EdgeFeatures
from oncorepro.methods.features import GeneSelector
from oncorepro.methods.hubs import HubGenes
from oncorepro.methods.lasso_cox import LassoCox
from oncorepro.methods.normalise import QuantileNormaliser, SizeFactorLog2, ZeroFilter
from oncorepro.methods.pc import PCStable
from oncorepro.methods.perceptron import Perceptron
from oncorepro.methods.plsda import PLSDA
from oncorepro.methods.ppfs import PPFS
from oncorepro.methods.ranking import FisherSelector, SignalToNoiseSelector, _TopGenes
from oncorepro.methods.trees import Forest
from oncorepro.methods.tuned_ridge import TunedRidge
from oncorepro.outcomes import TimeToEvent
from oncorepro.papers.cisplatin_resistance.pairs import Harmoniser
from oncorepro.papers.cisplatin_resistance.protocol import BestOfTwelve
from oncorepro.papers.gastric_diagnosis.grid import ModelGrid
from oncorepro.papers.gastric_diagnosis.hub_panel import HubPanel
from oncorepro.papers.gastric_diagnosis.spreading import LabelSpreader
from oncorepro.papers.gastric_prognosis.stratification import BiEndScreen, Ends
from oncorepro.papers.lung_staging.combination import Combination
from oncorepro.papers.lung_staging.elimination import TopFeatures
from oncorepro.papers.lung_staging.stage_genes import StageGenes
from oncorepro.papers.lung_staging.what_ifs import GrowingEdgeFeatures
from oncorepro.signatures.build.learners import LEARNERS
from oncorepro.signatures.build.library import Library
from oncorepro.signatures.build.search import SignatureSearch
from oncorepro.signatures.build.selectors import SELECTORS
from oncorepro.signatures.rivals import WithCovariates

# Two modules of six genes. The first follows the class and the hazard.
RNG = np.random.default_rng(0)
SAMPLES = pd.Index([f"S{k}" for k in range(72)])
CLASSES = pd.Series(np.arange(72) % 2, SAMPLES)
MODULES = RNG.normal(size=(72, 2)) + np.outer(CLASSES, [2, 0])
X = pd.DataFrame(8 + MODULES.repeat(6, axis=1) + RNG.normal(0, 0.5, (72, 12)), SAMPLES)
X = X.add_prefix("G")
BATCHES = pd.Series(np.repeat(["a", "b"], 36), SAMPLES)
STAGES = CLASSES.map({0: "I", 1: "II"}).mask(np.arange(72) < 12, "normal")
SURVIVAL = pd.DataFrame({"time": RNG.exponential(60 * np.exp(-MODULES[:, 0])), "event": 1}, SAMPLES)
SURVIVAL.iloc[::5, 1] = 0
RECORDS = Surv.from_dataframe("event", "time", SURVIVAL)
EDGES = EdgeFeatures().fit(X.iloc[:, :3], STAGES).transform(X)
NETWORK = HubGenes(power=6, min_size=3, top=0.5)
LIBRARY = Library(3, 0, {"lasso": SELECTORS["lasso"]}, {"ridge": LEARNERS["ridge"]})

BASES = {GeneSelector, _TopGenes}
# One of each kind, with the arguments of its `fit`.
EXAMPLES = [
    (SVM(), X, CLASSES),
    (Perceptron(), X, CLASSES),
    (PLSDA(), X, CLASSES),
    (Forest(10, random_state=0), X, CLASSES),
    (ComBat(BATCHES), X, CLASSES),
    (ZeroFilter(), X),
    (SizeFactorLog2(), X),
    (QuantileNormaliser(), X),
    (FisherSelector(2), X, CLASSES),
    (SignalToNoiseSelector(2), X, CLASSES),
    (PPFS(repeats=6, folds=2), X, CLASSES),
    (NETWORK, X, CLASSES),
    (EdgeFeatures(), X, STAGES),
    (PCStable(), X),
    (CoxModel(), X, SURVIVAL),
    (LassoCox(3), X, SURVIVAL),
    (TunedRidge(), X, SURVIVAL),
    (WithCovariates(TimeToEvent(), 1), X, SURVIVAL),
    (LIBRARY, X, SURVIVAL),
    (SignatureSearch(TimeToEvent(), LIBRARY, 2, 1), X, SURVIVAL),
    (Harmoniser(BATCHES), X, CLASSES),
    (BestOfTwelve(5, 2, 1), X, CLASSES, BATCHES),
    (ModelGrid(["SVM"], 1, 2), X, CLASSES),
    (HubPanel(BATCHES, NETWORK), X, CLASSES),
    (LabelSpreader(), X, CLASSES.to_frame()),
    (BiEndScreen(Ends("poorest", 12, 24), list(X)), X, SURVIVAL),
    (StageGenes("log2", least=3), X, STAGES),
    (GrowingEdgeFeatures(), X, STAGES),
    (TopFeatures(EdgeFeatures(), 3), X.iloc[:, :4], STAGES),
    (Combination(most=5, folds=2), EDGES, STAGES),
]


class OnRecords:
    """Turns the numbers that the checks give as `y` into scikit-survival's records."""

    def fit(self, X, y):
        return super().fit(X, self.records(y))

    def score(self, X, y):
        return super().score(X, self.records(y))

    @staticmethod
    def records(y):
        time = 1 + pd.factorize(np.asarray(y).ravel(), sort=True)[0]
        return Surv.from_arrays(np.ones(len(time), bool), time)


class CoxOnRecords(OnRecords, CoxModel):
    pass


class LassoOnRecords(OnRecords, LassoCox):
    pass


class RidgeOnRecords(OnRecords, TunedRidge):
    pass


class AllNormal(EdgeFeatures):
    """The checks have no label "normal", so all their samples are the reference."""

    def fit(self, X, y=None):
        return super().fit(X)


class BatchByValue(ComBat):
    """The checks' samples have no names, so a digit of the first value stands for the batch."""

    def fit(self, X, y=None):
        return super().fit(X)

    def _named(self, X, given):
        return X

    def _of(self, X):
        return np.nan_to_num(X.iloc[:, 0].to_numpy(dtype=float)) * 100 % 2 < 1


class TwoClasses:
    """Asks the checks for two classes, which is all that these selectors compare."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class RatioOfTwo(TwoClasses, SignalToNoiseSelector):
    pass


class BlanketOfTwo(TwoClasses, PPFS):
    pass


# What stands for each class in scikit-learn's checks, which run on bare arrays.
ON_ARRAYS = {
    SVM: SVM(),
    Perceptron: Perceptron(),
    PLSDA: PLSDA(),
    Forest: Forest(10),
    ComBat: BatchByValue(None),
    ZeroFilter: ZeroFilter(),
    SizeFactorLog2: SizeFactorLog2(),
    QuantileNormaliser: QuantileNormaliser(),
    FisherSelector: FisherSelector(2),
    SignalToNoiseSelector: RatioOfTwo(2),
    PPFS: BlanketOfTwo(repeats=6, folds=1),
    HubGenes: NETWORK,
    EdgeFeatures: AllNormal(),
    PCStable: PCStable(),
    CoxModel: CoxOnRecords(),
    LassoCox: LassoOnRecords(3),
    TunedRidge: RidgeOnRecords(),
}
WORDING = "It refuses, as the check asks, but in its own words."
# The checks that cannot apply. One that starts to pass must leave this list.
EXCUSED = {
    SVM: {
        "SVC, which does the fitting, fails these too.": (
            "sample_weight_equivalence_on_dense_data sample_weight_equivalence_on_sparse_data"
        )
    },
    Perceptron: {
        WORDING: "classifiers_regression_target classifier_not_supporting_multiclass fit2d_1sample"
    },
    ComBat: {WORDING: "fit2d_1sample"},
    SizeFactorLog2: {
        WORDING: "positive_only_tag_during_fit fit2d_1feature",
        "Cut to whole numbers, one of the check's samples has no reads.": "estimators_dtypes",
    },
    HubGenes: {
        WORDING: "fit2d_1sample fit2d_1feature",
        "The check leaves no gene without a gap, and the tree of samples needs one.": (
            "estimators_pickle"
        ),
        "A network needs four genes, and these checks bring two or three.": """
            fit_score_takes_y pipeline_consistency transformer_data_not_an_array transformer_general
            transformer_preserve_dtypes estimators_overwrite_params estimators_fit_returns_self
            readonly_memmap_input dont_overwrite_parameters f_contiguous_array_estimator
            methods_sample_order_invariance methods_subset_invariance dict_unchanged fit2d_predict1d
            fit_idempotent fit_check_is_fitted n_features_in
        """,
    },
    EdgeFeatures: {
        WORDING: "fit2d_1sample",
        "A gap in a gene is handed on, as gaps in its features.": "estimators_nan_inf",
        "It always gives a table, as only the columns name a pair.": "transformer_preserve_dtypes",
    },
    PPFS: {"Only `fit` needs every value: `transform` hands a gap on.": "estimators_nan_inf"},
    PCStable: {WORDING: "fit2d_1sample"},
    LassoCox: {
        WORDING: "fit2d_1sample",
        "It predicts in spite of a gap in a gene that it did not keep.": "estimators_nan_inf",
    },
}
# Why the others cannot run on the checks' bare arrays. They meet those checks that need no data.
TABLES_ONLY = {
    WithCovariates: "It takes a table whose first columns are covariates.",
    Library: "It keeps genes by name, and predicts a column for each of its pipelines.",
    SignatureSearch: "It finds patients and genes by name, and has no `predict`.",
    Harmoniser: "It finds each sample's batch by name.",
    BestOfTwelve: "`fit` also needs the cell line of each sample.",
    ModelGrid: "It finds patients by name, and needs six samples of 0 and of 1 in each fold.",
    HubPanel: "It finds each sample's cohort by name.",
    LabelSpreader: "Its `y` is a table with gaps, a column for each repeat.",
    BiEndScreen: "Its pool is a list of gene names, and its `y` a survival table.",
    StageGenes: "Its `y` holds stages and the label `normal`.",
    GrowingEdgeFeatures: "By design, a sample's features depend on the samples before it.",
    TopFeatures: "Its `y` holds stages and the label `normal`.",
    Combination: "It reads the kind of each feature from the name of its column.",
}
WITHOUT_DATA = [
    estimator_checks.check_estimator_cloneable,
    estimator_checks.check_estimator_repr,
    estimator_checks.check_no_attributes_set_in_init,
    estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
    estimator_checks.check_parameters_default_constructible,
    estimator_checks.check_get_params_invariance,
    estimator_checks.check_set_params,
    estimator_checks.check_mixin_order,
    estimator_checks.check_valid_tag_types,
]


def each(examples):
    names = [type(example[0]).__name__ for example in examples]
    return pytest.mark.parametrize("example", examples, ids=names)


def estimators_of(package):
    found = set()
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for _, kind in inspect.getmembers(importlib.import_module(module.name), inspect.isclass):
            if kind.__module__ == module.name and issubclass(kind, BaseEstimator):
                found.add(kind)
    return found


def answer(fitted, X):
    """What a fitted estimator says of the rows of `X`."""
    if isinstance(fitted, PCStable):
        return fitted.skeleton_.to_numpy()
    if isinstance(fitted, SignatureSearch):
        return fitted.scores(X, fitted.choices_["candidate"])["score"]
    methods = ("predict_proba", "predict", "transform", "scores")
    return np.asarray(next(getattr(fitted, name) for name in methods if hasattr(fitted, name))(X))


def test_no_estimator_is_left_out():
    found = estimators_of(oncorepro) - BASES
    assert found == {type(example[0]) for example in EXAMPLES}
    assert found == ON_ARRAYS.keys() ^ TABLES_ONLY.keys()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ON_ARRAYS)
def test_scikit_learns_checks(kind):
    results = estimator_checks.check_estimator(ON_ARRAYS[kind], on_fail=None, on_skip=None)
    failed = {}
    for result in results:
        if result["status"] == "failed":
            failed[result["check_name"].removeprefix("check_")] = result["exception"]
    excused = EXCUSED.get(kind, {})
    assert failed.keys() == set(" ".join(excused.values()).split()), failed
    for name in excused.get(WORDING, "").split():
        assert isinstance(failed[name].__cause__, InputError)


@each([example for example in EXAMPLES if type(example[0]) in TABLES_ONLY])
def test_scikit_learns_checks_that_need_no_data(example):
    estimator = clone(example[0])
    for check in WITHOUT_DATA:
        check(type(estimator).__name__, estimator)


@each(EXAMPLES)
def test_a_fit_on_tables_changes_no_input_and_survives_pickle_and_refit(example):
    estimator, X, *rest = copy.deepcopy(example)
    before = joblib.hash((estimator.get_params(), X.to_csv(), str(rest)))
    assert estimator.fit(X, *rest) is estimator
    expected = answer(estimator, X)
    assert expected.size
    assert joblib.hash((estimator.get_params(), X.to_csv(), str(rest))) == before
    assert_array_equal(answer(pickle.loads(pickle.dumps(estimator)), X), expected)
    assert_array_equal(answer(estimator.fit(X, *rest), X), expected)
    assert_array_equal(answer(clone(estimator).fit(X, *rest), X), expected)


@each([example for example in EXAMPLES if type(example[0]) not in (PCStable, GrowingEdgeFeatures)])
def test_a_sample_gets_the_same_answer_among_others(example):
    estimator, X, *rest = example
    fitted = clone(estimator).fit(X, *rest)
    rows = [70, 3, 41]
    some = pd.DataFrame(answer(fitted, X.iloc[rows]))
    assert_frame_equal(some, pd.DataFrame(answer(fitted, X)[rows]))


@each([example for example in EXAMPLES if type(example[0]) in ON_ARRAYS])
def test_an_array_gives_the_answer_of_its_table(example):
    estimator, X, *rest = example
    on_array = answer(clone(estimator).fit(X.to_numpy(), *rest), X.to_numpy())
    on_table = answer(clone(estimator).fit(X, *rest), X)
    assert_frame_equal(pd.DataFrame(on_array), pd.DataFrame(on_table))


@each([example for example in EXAMPLES if type(example[0]) in ON_ARRAYS])
def test_genes_in_another_order_are_matched_or_refused(example):
    estimator, X, *rest = example
    fitted = clone(estimator).fit(X, *rest)
    try:
        turned = answer(fitted, X.iloc[:, ::-1])
    except ValueError as error:
        assert "same order" in str(error)
    else:
        assert_frame_equal(pd.DataFrame(turned), pd.DataFrame(answer(fitted, X)))


@pytest.mark.parametrize("y", [SURVIVAL, RECORDS], ids=["table", "records"])
@pytest.mark.parametrize("last", [CoxModel(), LassoCox(3), TunedRidge()], ids=repr)
def test_survival_follows_every_step_that_needs_no_outcome(last, y):
    first = [ZeroFilter(), SizeFactorLog2(), QuantileNormaliser(), ComBat(BATCHES)]
    model = make_pipeline(*first, StandardScaler(), last)
    assert cross_val_score(model, X, y, cv=KFold(3, shuffle=True, random_state=0)).mean() > 0.6


def test_scikit_survival_follows_our_steps():
    model = make_pipeline(ComBat(BATCHES), LassoCox(3), CoxPHSurvivalAnalysis())
    assert model.fit(X, RECORDS).score(X, RECORDS) > 0.7


def test_a_ridge_of_classes_is_scored_by_its_accuracy():
    ridge = TunedRidge().fit(X, CLASSES)
    assert ridge.score(X, CLASSES) == accuracy_score(CLASSES, ridge.predict(X)) > 0.75
