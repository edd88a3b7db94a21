"""BEGIN SOLUTION and END SOLUTION."""

import pytest

from self_check.definition.markers import replace_blocks


@pytest.mark.parametrize(
    "marker", ["#BEGIN SOLUTION x", "  # begin solution x ", "# BEGIN SOLUTION: x"]
)
def test_a_marker_as_people_type_it(marker):
    source = f"a\n{marker}\nsecret\n# END SOLUTION \nb\n# BEGIN SOLUTION\nsecret\n#END SOLUTION"
    assert replace_blocks("f", source, {"x": "blank\n", "": ""}).split() == ["a", "blank", "b"]


@pytest.mark.parametrize(
    "source",
    [
        "a\n# BEGIN SOLUTON\n# END SOLUTON",
        "a\nx = 1  # BEGIN SOLUTION",
        "a\n# END SOLUTION",
        "a\n# Begin soluton\n# End soluton",
        "a\n# BEGIN SOLUTION",
        "# BEGIN SOLUTION\n# BEGIN SOLUTION\n# END SOLUTION",
        "a\n# BEGIN SOLUTION other\n# END SOLUTION",
    ],
)
def test_a_marker_that_is_not_understood_stops_the_cut(source):
    with pytest.raises(ValueError, match="f, line 2: "):
        replace_blocks("f", source, {"": ""})
