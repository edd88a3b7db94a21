"""Put like answers next to each other, so that one mark can often be given again."""

from __future__ import annotations

import re
from collections.abc import Sequence

_NEAREST_OF = 200  # answers that are compared at each step, which keeps a large class quick


def like_with_like(texts: Sequence[str]) -> list[int]:
    """Their places, in a chain: each is followed by the one that shares most of its words."""
    words = [frozenset(re.findall(r"\w+", text[:5000].casefold())) for text in texts]
    waiting = [*range(len(texts))]
    chain = [waiting.pop(0)] if waiting else []

    def likeness(other: int) -> float:
        shared = len(words[chain[-1]] & words[other])
        return (shared + 1) / (len(words[chain[-1]]) + len(words[other]) - shared + 1)

    while waiting:
        nearest = max(waiting[:_NEAREST_OF], key=likeness)
        waiting.remove(nearest)
        chain.append(nearest)
    return chain
