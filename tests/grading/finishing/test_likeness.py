import random
from itertools import combinations
from types import SimpleNamespace

from submissions import HANDOUT

from grading.finishing.likeness import likenesses
from grading.report import Report
from grading.storage.folder import Record


def told(reports):
    """What is said of a class with no groups."""
    records = [Record(name, name, name, "", report=report) for name, report in reports.items()]
    folder = SimpleNamespace(records=records, asked=HANDOUT)
    marks = SimpleNamespace(folder=folder, teams=SimpleNamespace(are_teammates=lambda *_: False))
    return [each.told() for each in likenesses(marks)]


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
    assert {line.partition(":")[0] for line in told(reports)} == expected
    assert 2 < len(expected) < 12


def test_every_copy_of_three_mazes_is_named_once():
    mazes = {"a": ".", "b": "..", "c": "..."}
    reports = {str(n): Report({}, "", "", mazes=mazes) for n in range(50)}
    assert told(reports) == [f"0 and {n}: the same 3 mazes." for n in range(1, 50)]
