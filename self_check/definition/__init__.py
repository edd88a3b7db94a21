"""What the assignment asks, and which files came with it."""
