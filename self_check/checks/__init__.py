"""The checks of the four methods and of a student's own A*. The grader runs the very same."""
