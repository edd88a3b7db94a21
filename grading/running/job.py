"""What the grader and its worker say to each other: a Job one way, and a line of JSON back."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from self_check.definition.assignment import AUTOMATIC as AUTOMATIC
from self_check.failures import Result

STARTED = b"started"  # the worker's first line: what goes wrong before it is not the student's
ENDED = b"ended with status"  # said for a worker that was forked


class MachineError(OSError):
    """A failure of ours or of the machine. It stops the run, since any grade might be wrong."""


@dataclass
class Job:
    """One rubric line to check, and the limits on it."""

    line: str
    seconds: float  # of processor time: for the script, or for one check of the code
    megabytes: int
    broken: list[str]  # the lines that lost points, and the files that can't be imported
    hurry: bool = False  # whether to cut long searches short
    is_sandboxed: bool = False
    plans: dict[str, list[str]] = field(default_factory=dict)  # for the required mazes, by picture

    @property
    def all_seconds(self) -> float:
        """For the whole line. It matters only if the code can't be stopped more politely."""
        return self.seconds * (1 if self.line == "experiments" else 3) + 3

    @property
    def patience(self) -> float:
        """How long code may wait, using no processor time."""
        return min(max(3 * self.seconds, 10), 120)


@dataclass
class Outcome:
    """What the worker found."""

    results: list[Result] = field(default_factory=list)
    note: str = ""
    review: str = ""  # why the results can't be trusted
    machine_error: str = ""
    imported: bool = False  # whether the student's module could be imported
    does_not_load: bool = False  # whether that, or the script's not loading, is why it needs review
    was_hurried: bool = False  # whether any search was cut short
    waited: bool = False  # it was stopped by the clock on the wall, and not by its own work
    unsettled: bool = False  # another run, or another machine, might tell more
    unseen: str = ""  # a file outside the scratch folder that the code could not find
    hit_a_limit: bool = False
    doubt_the_hurry: str = ""  # where the script failed, if a search had been cut short by then
    printed: str = ""
    mazes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def from_json(cls, text: bytes) -> Outcome:
        fields = json.loads(text)
        return cls(**{**fields, "results": [Result(**each) for each in fields["results"]]})
