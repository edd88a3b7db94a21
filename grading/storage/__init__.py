"""What is kept in the folder given as --out: results, grades.csv, marks.csv and feedback."""
