import pytest

from analysis.errors import InputError
from analysis.settings import Settings
from analysis.settings.decisions import millions


@pytest.mark.parametrize("typed", ["1200", 1200, "1,200", "1.2bn", "$1.2bn", "1200M", "$1,200,000,000", "USD 1200 m"])
def test_a_budget_is_the_same_however_it_is_typed(typed):
    assert millions(Settings.parse({"budget": typed}).budget, "$M") == 1200


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"budget": "50000000"}, "did you mean 50"),
        ({"budget": "-1"}, "amount of money"),
        ({"annual_budget": {"1": "5"}}, "by calendar year"),
        ({"annual_budget": {"2028": "lots"}}, "amount of money"),
        ({"discount_rate": "10"}, "less than or equal to 1"),
        ({"deal": {"milestones": {"IV": 5}}}, "'I', 'II', 'III' or 'review'"),
    ],
)
def test_a_doubtful_setting_is_refused_in_one_sentence(given, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        Settings.parse(given)
    assert "\n" not in str(refusal.value)


def test_another_currency_is_refused():
    with pytest.raises(InputError, match="is in €M"):
        millions("$900M", "€M")


def test_settings_survive_the_trip_to_a_notebook():
    deal = {"upfront": "$5M", "milestones": {"III": "80"}, "royalties": {"0": "8%", "1bn": "0.12"}}
    settings = Settings.parse({"deal": deal, "annual_budget": {"2028": "90"}, "discount_rate": "9%"})
    assert settings.deal.royalties == {0: 0.08, 1000: 0.12}
    assert Settings.parse(settings.model_dump(mode="json")) == settings
