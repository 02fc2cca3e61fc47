"""A verdict follows its numbers, also when they are unwelcome."""

import numpy as np
import pandas as pd

from analysis.exhibits import verdicts


def test_the_book_says_when_bart_loses():
    ranking = pd.DataFrame({"model": ["RF", "BART"], "I": [0.8, 0.7], "mean": [0.8, 0.7]})
    assert "RF is best in class" in verdicts.best_in_class(ranking)
    assert "loses here: it is number 2 of 2, 0.100 behind" in verdicts.best_in_class(ranking)
    assert "loses" not in verdicts.best_in_class(ranking.assign(model=["BART", "RF"]))


def test_a_comparison_tells_better_from_worse_and_from_noise():
    gaps = pd.DataFrame({"phase": ["I", "II", "III"], "low": [1, -2, -1], "high": [2, -1, 1]})
    assert "better in phase I, clearly worse in phase II and within noise in phase III" in verdicts.compared(
        gaps, "A", "B"
    )
    assert "better in phase II, clearly worse in phase I " in verdicts.compared(verdicts.reversed_sign(gaps), "A", "B")
    assert "too few" in verdicts.compared(gaps.assign(low=np.nan), "A", "B")


def test_foresight_uses_the_strictest_step_that_was_taken():
    steps = pd.DataFrame({"phase": "I", "model": "BART", "step": list("abcd"), "auc": [1, 0.9, 0.6, np.nan]})
    assert (
        verdicts.foresight(steps, "b")
        .striptags()
        .endswith("c, it is 0.60. About 25% of its lead over a coin toss survives.")
    )
    assert "cannot show" in verdicts.foresight(steps, "c")


def test_a_forecast_no_better_than_chance_is_called_so():
    quoted = pd.DataFrame({"phase": ["I", "II"], "test": "forward", "auc": 0.6, "auc_low": [0.55, 0.45]})
    sentence = verdicts.trust(quoted.assign(mean_forecast=0.4, realised=0.3)).striptags()
    assert sentence.endswith("In phase II its ranking cannot be told from chance.")
