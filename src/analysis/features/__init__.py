"""From rows of the project table to the matrix that a learner sees."""
