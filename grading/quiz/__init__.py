"""A quiz to be done by hand, whose keys are computed."""
