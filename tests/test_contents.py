"""Sets of results display in a notebook."""

from unittest import mock

import pytest

from analysis import Study, experiment
from analysis.contents import Contents
from analysis.data.simulator import simulate


def test_a_set_of_results_lists_its_contents_and_fits_nothing():
    study = Study(simulate(n_projects=300).table)
    with mock.patch.object(experiment, "run_all", side_effect=AssertionError):
        html = study.comparison._repr_html_()
    assert "<code>.ranking()</code>" in html
    assert "<code>.models</code>" in html
    assert "All learners on the random splits." in html
    assert "_entrants" not in html


@pytest.mark.parametrize("kind", Contents.__subclasses__())
def test_every_entry_says_what_it_is(kind):
    html = object.__new__(kind)._repr_html_()
    assert "<li>" in html
    assert ": </li>" not in html
    assert "`" not in html
