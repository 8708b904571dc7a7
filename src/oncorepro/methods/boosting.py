"""Componentwise likelihood boosting, equal to R's CoxBoost where no two times are tied.

Binder and Schumacher, BMC Bioinformatics 9:14 (2008).
"""

import numpy as np

from oncorepro.methods.losses import (
    Loss,
    centres,
    null_working,
    own_information,
    vectorised,
    working,
)


def componentwise_boosting(x: np.ndarray, loss: Loss, steps: int) -> np.ndarray:
    """Coefficients after each of the steps (rows), for standardised genes.

    A step moves the one most useful gene about a tenth of the way to its best coefficient.
    """
    _, weight = null_working(loss)
    return _boost(np.ascontiguousarray(x, dtype=float), loss, steps, 9 * weight.sum())


@vectorised
def _boost(x: np.ndarray, loss: Loss, steps: int, penalty: float) -> np.ndarray:
    moves = np.zeros((steps, x.shape[1]))
    eta = np.zeros(len(x))
    for step in range(steps):
        residual, weight, risk = working(loss, eta)
        gradient = residual @ x
        information = own_information(x, weight, centres(loss, x, weight, risk))
        best = np.argmax(gradient * gradient / (information + penalty))
        move = gradient[best] / (information[best] + penalty)
        for later in range(step, steps):
            moves[later, best] += move
        for i in range(len(x)):
            eta[i] += move * x[i, best]
    return moves
