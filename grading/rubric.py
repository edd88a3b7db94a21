"""The points for each line of the rubric. A change here overrides assignment.ini's."""

from self_check.definition.manifest import assignment

POINTS = dict(assignment().points)
