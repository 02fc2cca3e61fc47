"""One scale for every method that measures distances or fits straight lines."""

import numpy as np
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler


def make_scaler() -> Pipeline:
    """Standardise after arcsinh, which is a logarithm for counts and costs and leaves rates almost as they are."""
    return make_pipeline(FunctionTransformer(np.arcsinh), StandardScaler())
