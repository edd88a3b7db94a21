"""Reading a Moodle worksheet."""

import pytest
from grade_folders import save

from grading.uploads.gradebooks import read_gradebook


@pytest.fixture
def worksheet(tmp_path):
    """Read a Moodle worksheet that has these columns before the grade."""

    def read(columns, *people):
        tail = ["Grade", "Maximum grade", "Last modified (submission)", "Last modified (grade)"]
        table = [[*columns, *tail], *([*person, "", "50", "-", "-"] for person in people)]
        save(tmp_path / "sheet.csv", table)
        return read_gradebook(tmp_path / "sheet.csv")

    return read


@pytest.mark.parametrize("stranger", ["Average", "Group 7"])
def test_a_row_that_is_no_participants_cannot_shift_the_ids(worksheet, stranger):
    with pytest.raises(ValueError, match="Participant 42"):
        worksheet(["Identifier", "Full name"], [stranger, "x"], ["Participant 11", "Ann"])


@pytest.mark.parametrize(
    ("columns", "cells", "name"),
    [
        (["Kennung", "Name", "Status"], ["Ann", "Sent"], "Ann"),
        (["Identifier", "Status", "Marker"], ["Sent", "Bo"], "Participant 11"),
    ],
)
def test_whether_a_worksheet_has_names(worksheet, columns, cells, name):
    assert worksheet(columns, ["Participant 11", *cells]).people[0].name == name
