import random
from itertools import combinations

from grading.finishing.likeness import likenesses
from submissions import HANDOUT

from grading.report import Report


def test_the_index_finds_what_comparing_every_pair_does():
    chance = random.Random(0)
    texts = [[f"w{chance.randrange(40)}" for _ in range(100)] for _ in range(30)]
    texts += [[w if chance.random() > n / 30 else "x" for w in texts[n]] for n in range(12)]
    runs = [set(zip(words, words[1:], words[2:])) for words in texts]
    expected = {
        f"{a} and {b}"
        for a, b in combinations(range(len(runs)), 2)
        if len(runs[a] & runs[b]) >= 0.3 * (len(runs[a]) + len(runs[b]))
    }
    reports = {str(n): Report({}, " ".join(words), "") for n, words in enumerate(texts)}
    assert {line.partition(":")[0] for line in likenesses(reports, HANDOUT)} == expected
    assert 2 < len(expected) < 12


def test_every_copy_of_three_mazes_is_named_once():
    mazes = {"a": ".", "b": "..", "c": "..."}
    reports = {str(n): Report({}, "", "", mazes=mazes) for n in range(50)}
    assert [*likenesses(reports, HANDOUT)] == [
        f"0 and {n}: the same 3 mazes." for n in range(1, 50)
    ]
