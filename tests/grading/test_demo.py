"""The made-up class, for which most tests have a quick stand-in."""

import pytest
from submissions import rows

from grading.marking.marker import Marker


@pytest.mark.slow
def test_the_real_grader_gives_the_demo_what_the_fake_one_does(command, demo, tmp_path):
    assert command("grade", "--demo", "--out", "real")[0] == 0
    real, fake = (rows(folder / "grades.csv") for folder in (tmp_path / "real", demo))
    assert [row | {"review": ""} for row in real] == [row | {"review": ""} for row in fake]
    assert "I looked at a search" in real[3]["review"]
    printed = Marker(tmp_path / "real").folder.records[0].report
    assert "moves / explored" in printed.printed and "room.maz" in printed.mazes
