"""What can be told from a submission without running it: its comments, and whose A* it is."""
