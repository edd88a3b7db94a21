"""The starter's own checks of a student's A*, with weights."""

from grading.checks import Check
from self_check.checks import astar

_WEIGHTS = {
    astar.three_members: 1.5,
    astar.explores_once: 1.5,
    astar.counts_explored: 1.25,
    astar.reports_cost: 1.25,
    astar.no_plan: 1.5,
    astar.start_is_goal: 1,
    astar.unordered_states: 1,
}
CHECKS = [
    Check(astar.cheapest_path, 6),
    *(Check(check, weight, only_if=astar.searches_at_all) for check, weight in _WEIGHTS.items()),
]
