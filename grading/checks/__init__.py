"""The rubric's checks. A check's docstring is the requirement that the student reads."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

NEAR_MISS = 0.4  # the credit for a check that fails, when the code plainly has the right idea


@dataclass(frozen=True)
class Check:
    """One requirement within a rubric line, and how it is scored."""

    run: Callable[[Any], None]  # raises Failure
    weight: float  # against the line's other checks
    near_miss: Callable[[Any], bool] | None = None
    # Doing nothing breaks few rules. So some checks count only if this says something happened.
    only_if: Callable[[Any], bool] | None = None
    method: str = ""  # when a method runs out of time, its other checks are not waited for

    @property
    def requirement(self) -> str:
        return self.run.__doc__ or ""
