"""Running experiments: each search, what it shows about a heuristic, the table, and the plans."""
