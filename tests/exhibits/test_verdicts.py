"""A verdict follows its numbers, also when they are unwelcome."""

import numpy as np
import pandas as pd
import pytest

from analysis.exhibits import verdicts


def standings(models, gap, high):
    return pd.DataFrame({"model": models, "mean": [0.8, 0.8 + gap], "gap": [0, gap], "gap_high": [np.nan, high]})


def test_the_book_says_when_bart_loses():
    sentence = verdicts.best_in_class(standings(["RF", "BART"], -0.1, -0.05))
    assert "RF is best in class" in sentence
    assert "loses here: it is number 2 of 2, 0.100 behind" in sentence
    assert "loses" not in verdicts.best_in_class(standings(["BART", "RF"], -0.1, -0.05))


@pytest.mark.parametrize(("gap", "high"), [(-0.0001, -0.00005), (-0.0001, np.nan), (-0.03, 0.01)])
def test_a_gap_that_is_tiny_or_within_noise_is_a_tie(gap, high):
    sentence = verdicts.best_in_class(standings(["RF", "BART"], gap, high))
    assert "RF and BART tie for best" in sentence
    assert "loses" not in sentence
    gaps = pd.DataFrame([{"phase": "I", "reference": "RF", "model": "BART", "mean": gap, "high": high}])
    assert "RF ties with BART" in verdicts.ties(gaps).striptags()


def test_a_real_gap_can_be_too_small_to_matter():
    gaps = pd.DataFrame({"phase": ["I", "II"], "against": "HIST", "auc": [0.002, 0.05], "brier": [-0.02, -0.0002]})
    bounds = {f"{m}_{end}": gaps[m] + step for m in ("auc", "brier") for end, step in (("low", -1e-4), ("high", 1e-4))}
    sentences = verdicts.forward(gaps.assign(**bounds))
    assert "AUC is clearly better in phase II and better by too little to matter in phase I." in sentences
    assert "score is clearly better in phase I and better by too little to matter in phase II." in sentences


def test_a_comparison_tells_better_from_worse_and_from_noise():
    gaps = pd.DataFrame({"phase": ["I", "II", "III"], "low": [1, -2, -1], "high": [2, -1, 1]})
    assert "better in phase I, clearly worse in phase II and within noise in phase III" in verdicts.compared(
        gaps, "A", "B"
    )
    assert "better in phase II, clearly worse in phase I " in verdicts.compared(verdicts.reversed_sign(gaps), "A", "B")
    assert "too few" in verdicts.compared(gaps.assign(low=np.nan), "A", "B")


def test_foresight_runs_from_the_first_honest_step_to_the_strictest_that_was_taken():
    steps = pd.DataFrame({"phase": "I", "model": "BART", "step": list("abcd"), "auc": [1, 0.9, 0.6, np.nan]})
    sentence = verdicts.foresight(steps.assign(mistake=steps["step"] < "b")).striptags()
    assert sentence.endswith("c, it is 0.60. About 25% of its lead over a coin toss survives.")
    assert "cannot show" in verdicts.foresight(steps.assign(mistake=steps["step"] < "c"))


def test_a_forecast_no_better_than_chance_is_called_so():
    quoted = pd.DataFrame({"phase": ["I", "II"], "test": "forward", "auc": 0.6, "auc_low": [0.55, 0.45]})
    sentence = verdicts.trust(quoted.assign(mean_forecast=0.4, realised=0.3)).striptags()
    assert sentence.endswith("In phase II its ranking cannot be told from chance.")
