"""Run a student's script with nobody at the keyboard. The grader and --hand-in both do it so."""
