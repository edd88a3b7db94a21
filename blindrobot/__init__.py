"""Everything that goes beyond the assignment. Students needn't read or change it."""
