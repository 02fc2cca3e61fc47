from analysis import Study
from analysis.data.simulator import simulate
from analysis.validation.workbench import Workbench


def test_the_dictionary_defines_every_feature_that_a_learner_is_given():
    study = Study(simulate(n_projects=600).table, drop_columns="company")
    given = {name.partition("=")[0] for name in Workbench(study.table, study.comparison.splits(1)[-1]).frames[0]}
    dictionary = study.audit.dictionary().set_index("column")
    assert {"mechanism:rate", "molecule:elsewhere"} <= given <= set(dictionary.index[dictionary["meaning"] != ""])
    assert "company:rate" not in dictionary.index
