"""Probit BART with missingness in its splits. `docs/bart.md` gives the model and the sampler."""

from analysis.bart.estimator import IMPORTANCE, INFERENCE, BartClassifier

__all__ = ["IMPORTANCE", "INFERENCE", "BartClassifier"]
