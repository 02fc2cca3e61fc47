"""The neural network. It takes the steps of scikit-learn's `MLPClassifier`, without a return to Python for each."""

import warnings
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import special
from sklearn.exceptions import ConvergenceWarning

from analysis.bart.jit import allocating
from analysis.models.binary import BinaryClassifier

BATCH_ROWS, LEARNING_RATE = 200, 0.003
# Weight decay in place of early stopping, which watches accuracy and so stops at once where one outcome dominates.
DECAY = 1.0
TOLERANCE, PATIENCE, MAX_EPOCHS = 2e-3, 3, 500
_MOMENTUM, _MEMORY, _TINY = 0.9, 0.999, 1e-8  # Adam's usual constants


class Network(BinaryClassifier):
    """Rectified hidden layers and a logistic output, trained by Adam until the training loss stalls."""

    def __init__(self, hidden_layer_sizes: tuple[int, ...] = (32,), random_state: int = 0) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.random_state = random_state

    def _fit(self, X: NDArray, passed: NDArray) -> None:
        rng = np.random.RandomState(self.random_state)
        self.widths_ = np.array([X.shape[1], *self.hidden_layer_sizes, 1])
        bounds = np.concatenate([np.full((a + 1) * b, np.sqrt(6 / (a + b))) for a, b in pairwise(self.widths_)])
        self.weights_ = rng.uniform(-bounds, bounds)
        X, order, moments = np.ascontiguousarray(X), np.arange(len(X)), np.zeros((2, len(bounds)))
        best, stalled = np.inf, 0
        for epoch in range(MAX_EPOCHS):
            order = order[rng.permutation(len(X))]
            loss = _epoch(X[order], passed[order], self.widths_, self.weights_, moments, epoch)
            best, stalled = min(best, loss), stalled + 1 if loss > best - TOLERANCE else 0
            if stalled > PATIENCE:
                return
        warnings.warn(f"The network was still learning after {MAX_EPOCHS} epochs.", ConvergenceWarning, stacklevel=2)

    def _probability(self, X: NDArray) -> NDArray:
        return special.expit(_scores(np.array(X, order="C"), self.widths_, self.weights_))


@allocating
def _scores(X: NDArray, widths: NDArray, weights: NDArray) -> NDArray:
    return _forward(X, _layers(weights, widths))[-1].ravel()


@allocating
def _epoch(X: NDArray, passed: NDArray, widths: NDArray, weights: NDArray, moments: NDArray, epoch: int) -> float:
    """One step of Adam for each batch of rows. Returns the mean loss on the way."""
    gradient, loss, starts = np.empty_like(weights), 0.0, range(0, len(X), BATCH_ROWS)
    layers, slopes = _layers(weights, widths), _layers(gradient, widths)
    for batch, start in enumerate(starts):
        labels = passed[start : start + BATCH_ROWS]
        loss += _backward(_forward(X[start : start + BATCH_ROWS], layers), labels, layers, slopes)
        step = epoch * len(starts) + batch + 1
        rate = LEARNING_RATE * np.sqrt(1 - _MEMORY**step) / (1 - _MOMENTUM**step)
        for at in range(len(weights)):
            slope = gradient[at] / len(labels)
            moments[0, at] += (1 - _MOMENTUM) * (slope - moments[0, at])
            moments[1, at] += (1 - _MEMORY) * (slope * slope - moments[1, at])
            weights[at] -= rate * moments[0, at] / (np.sqrt(moments[1, at]) + _TINY)
    return loss / len(X)


@allocating
def _layers(weights: NDArray, widths: NDArray) -> list[NDArray]:
    """Each layer's view of the weights, `[inputs + 1, outputs]`. Its last row holds the biases."""
    layers, end = [], 0
    for at in range(len(widths) - 1):
        start, end = end, end + (widths[at] + 1) * widths[at + 1]
        layers.append(weights[start:end].reshape(-1, widths[at + 1]))
    return layers


@allocating
def _forward(X: NDArray, layers: list[NDArray]) -> list[NDArray]:
    """The inputs, each hidden layer's outputs, and the log odds."""
    values = [X]
    for layer in layers:
        outputs, floor = np.dot(values[-1], layer[:-1]), 0.0 if len(values) < len(layers) else -np.inf
        for row in range(len(outputs)):
            for unit in range(layer.shape[1]):
                outputs[row, unit] = max(outputs[row, unit] + layer[-1, unit], floor)
        values.append(outputs)
    return values


@allocating
def _backward(values: list[NDArray], passed: NDArray, layers: list[NDArray], slopes: list[NDArray]) -> float:
    """Return the batch's summed loss with the decay, and put its gradient in `slopes`."""
    errors, loss = np.empty_like(values[-1]), 0.0
    for row, score in enumerate(values[-1].ravel()):
        loss += np.logaddexp(0.0, -score if passed[row] else score)
        errors[row, 0] = 1 / (1 + np.exp(-score)) - passed[row]
    for at in range(len(layers) - 1, -1, -1):
        links, slope = layers[at][:-1], slopes[at]
        np.dot(values[at].T, errors, slope[:-1])
        np.dot(np.ones(len(errors)), errors, slope[-1])
        for link, weight in enumerate(links.ravel()):
            slope.flat[link] += DECAY * weight
        loss += DECAY / 2 * np.dot(links.ravel(), links.ravel())
        if at:
            errors = np.dot(errors, links.T) * (values[at] > 0)
    return loss
