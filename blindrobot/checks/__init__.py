"""Is my heuristic admissible? Load a student's heuristic, and test it on every belief state."""
