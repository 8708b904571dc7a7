import numpy as np
import pandas as pd
from sklearn.semi_supervised import LabelSpreading

from oncorepro.papers.gastric_diagnosis.spreading import LabelSpreader, hide_labels

Y = pd.Series(np.repeat([0, 1], [40, 60]))
X = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 2))).add(1.5 * Y, axis=0)
X = (X - X.mean()) / X.std(ddof=0)


def test_hides_that_share_of_each_class_and_changes_no_label():
    labels = hide_labels(Y, 0.9, n=5)
    assert ((labels == 0).sum() == 4).all() and ((labels == 1).sum() == 6).all()
    assert (labels.eq(Y, axis=0) | labels.isna()).all(axis=None)
    assert not labels[0].equals(labels[1])
    assert (hide_labels(Y, 0.999, n=1).count() == 2).all()


def test_each_repeat_equals_scikit_learn():
    labels, new = hide_labels(Y, 0.7, n=3), X[::7] + 0.1
    ours = LabelSpreader().fit(X, labels)
    for repeat in labels:
        peer = LabelSpreading(tol=1e-14, max_iter=999).fit(X, labels[repeat].fillna(-1))
        np.testing.assert_allclose(ours.scores_[repeat], peer.label_distributions_[:, 1], atol=1e-6)
        np.testing.assert_allclose(
            ours.scores(new)[repeat], peer.predict_proba(new)[:, 1], atol=1e-6
        )


def test_a_distant_sample_still_gets_a_score():
    assert (
        LabelSpreader().fit(X, hide_labels(Y, 0.5, n=1)).scores(X[:1] + 50).notna().all(axis=None)
    )
