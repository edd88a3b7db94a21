"""blindrobot finish: final grades, each student's feedback, the uploads, and a report."""

from grading.finishing.final_files import finish as finish
