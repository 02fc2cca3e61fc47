import numpy as np
import pandas as pd
import pytest

from analysis.models.weights import learn_weights


def made(seed, n=6000, repeats=1):
    """Forecasts with a true lead, an unrelated one, and outcomes."""
    rng = np.random.default_rng(seed)
    lead, idle = rng.uniform(-0.25, 0.25, (2, n))
    found = pd.DataFrame(
        {"phase": rng.choice(["I", "II", "III"], n), "group": np.arange(n), "lead": lead, "idle": idle}
    )
    found = found.assign(passed=(rng.random(n) < 0.5 + lead).astype(float), reach=1.0, paper=0.5, ranker=0.5)
    return pd.concat((found.assign(cutoff=year) for year in range(repeats)), ignore_index=True)


@pytest.mark.parametrize(("boldness", "weight"), [(1, 1), (2, 0.5)])
def test_a_forecast_weighs_as_much_as_it_was_borne_out(boldness, weight):
    tests = made(0).eval(f"model = 0.5 + {boldness} * lead").eval("ranker = 0.5 + idle")
    for found in learn_weights(tests).values():
        assert found.model == pytest.approx(weight, abs=0.15)
        assert found.ranker < 0.15
        assert sum(found) <= 1 + 1e-9


def test_noise_seldom_gets_a_weight_even_when_its_projects_recur_in_every_cohort():
    runs = (learn_weights(made(seed, 600, repeats=4).eval("model = 0.5 + idle")) for seed in range(60))
    assert sum(any(map(any, weights.values())) for weights in runs) <= 3


def test_a_phase_that_clearly_lacks_skill_is_not_carried_by_the_others():
    tests = made(1, 15_000).eval("ranker = 0.5 + idle")
    weights = learn_weights(tests.assign(model=0.5 + tests["lead"].where(tests["phase"] != "I", -tests["lead"] / 2)))
    assert not any(weights["I"])
    assert weights["II"].model > 0.7


def test_knowing_the_level_of_a_cohort_is_no_skill():
    tests = made(2)
    tests["cutoff"] = tests["lead"] > 0
    assert not any(map(any, learn_weights(tests.assign(model=0.4 + 0.2 * tests["cutoff"])).values()))
