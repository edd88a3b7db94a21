"""Read what students uploaded, from a folder or a platform's download. Nothing here writes."""

from grading.uploads.sorting import Student, read_class
from grading.uploads.tidy import Files, our_solution, read_folder

__all__ = ["Files", "Student", "our_solution", "read_class", "read_folder"]
