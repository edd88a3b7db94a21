"""Mixtures of numbering, lists, pictures and wrapping: nothing is lost, and nothing misplaced."""

import random
import re
from collections import Counter

import pytest
from submissions import HANDOUT, QUESTION_PROMPTS, QUESTIONS

from grading.handing_out.editions import find_feedback
from self_check.names import SCRIPT
from self_check.reading.answers import split, unanswered
from self_check.reading.comments import find_answers

FORMS = ["{}.", "{})", "({})", "Q{}:", "Question {}.", "**{}.**", "5.{}"]
PICTURE = ["*#**", "****", "**#*"]


def read(lines):
    return find_answers({SCRIPT: ("main()\n" + "".join(f"# {x}\n" for x in lines)).encode()})


def body(chance, number, forms):
    """Every word says which answer it belongs to."""
    word = f"w{number}x"
    lines = []
    for kind in chance.choices(["list", "letters", "picture", "wrap", "formula", "words"], k=2):
        indent, form = chance.choice(["", "", "   "]), chance.choice(forms)
        if kind == "list":
            lines += [f"{indent}{form.format(n + 1)} {word}." for n in range(chance.randint(2, 4))]
        elif kind == "letters":
            lines += [f"{indent}({letter}) {word}." for letter in "abc"]
        elif kind == "wrap":
            # A wrap that nothing gives away could fill a skipped question's place, too.
            ending = chance.choice(["by", "at most", "=", *([word] if len(forms) == 3 else [])])
            lines += [f"{word} " * 16 + ending, f"{chance.randint(1, 6)}. So {word}."]
        else:
            lines += {"picture": PICTURE, "formula": ["", "O(2^n)"], "words": [f"{word}."]}[kind]
    return lines


def mixture(seed, prompts):
    chance = random.Random(seed)
    form, lines = chance.choice(FORMS), ["Part 5: answers"]
    answered = chance.sample(range(1, 7), chance.choice([6, 6, 6, 5, 3, 1]))
    # A list in the questions' own form can fill a skipped question's place, for any reader.
    forms = FORMS[:3]
    if not prompts and len(answered) < 6:
        forms = [each for each in forms if each != form][:2]
    for number in range(1, 7):
        if prompts:
            lines.append(f"{number}. {QUESTION_PROMPTS[number - 1]}")
        if number in answered:
            lines.append(f"w{number}x." if prompts else f"{form.format(number)} w{number}x.")
            lines += body(chance, number, forms)
    return lines, answered


@pytest.mark.parametrize("prompts", [True, False])
def test_each_split_is_right_or_unknown(prompts):
    known = Counter()
    for seed in range(600):
        lines, answered = mixture(seed, prompts)
        answers = split(read(lines), HANDOUT)
        kept = " ".join([*answers.by_question.values(), answers.unsplit]).split()
        assert not Counter(" ".join(lines[1:]).split()) - Counter(kept), lines
        for number, question in enumerate(QUESTIONS, 1):
            assert {*re.findall(r"w(\d)x", answers.by_question[question])} <= {str(number)}, lines
            assert not (answers.is_blank(question) and number in answered)
            assert not prompts or answers.is_blank(question) != (number in answered)
        known[len(answered) == 6, not answers.unsplit] += 1
    assert known[True, True] > known[True, False]
    assert not prompts or not (known[True, False] or known[False, False])


def test_text_that_is_kept_whole_still_answers_its_questions():
    lines = ["1. a", "2. Two steps:", "1. one", "2. two", "3. c", "4.", "(a) x", "5.", "6. f"]
    assert split(read(lines), HANDOUT).unsplit == "\n".join(lines)
    assert unanswered(read(lines), HANDOUT) == ["q5"]


def test_some_prompts_written_over():
    lines = [f"{n}. {text}" for n, text in enumerate(QUESTION_PROMPTS, 1)]
    lines[2:4] = ["1. step", "2. step", "3. Mine.", "4. Mine too."]
    assert unanswered(read(lines), HANDOUT) == ["q1", "q5", "q6"]


@pytest.mark.parametrize("words", [PICTURE, ["O(2^n)"], ["ı) İ.", "İ. ı"], ["x" * 300_000 + "."]])
def test_an_answer_is_kept_as_written(words):
    answers = split(read(["1.", *words, "2. Yes.", "3.", "4.", "5.", "6."]), HANDOUT)
    assert answers.by_question["q1"] == "\n".join(["1.", *words]) and not answers.is_blank("q1")


def test_time_spent_coding_is_no_encoding():
    script = b"# -*- coding: utf-8 -*-\n# Time spent coding: 3 hours\nx = 1"
    assert find_feedback({SCRIPT: script}) == "Time spent coding: 3 hours"


def test_a_long_report_is_read_to_its_end():
    report = "".join(f"{n}. Answer {n}.\n" + "Some words.\n" * 4000 * (n == 1) for n in range(1, 7))
    answers = split(find_answers({"a/b/report.txt": report.encode()}), HANDOUT)
    assert answers.by_question["q6"] == "[In a/b/report.txt]\n6. Answer 6."


def test_a_file_that_is_not_utf8_is_named():
    assert "not UTF-8" in find_answers({"a.txt": "1. Café".encode("cp1252")})


@pytest.mark.parametrize(
    "words", ["TODO check: 2^n since subsets", "pow(2, n)", "****", "coding: hard"]
)
def test_a_short_answer_is_not_blank(words):
    answers = split(read(["1.", "2.", "3.", "4.", "5.", words, "6."]), HANDOUT)
    assert answers.by_question["q5"] == f"5.\n{words}" and not answers.is_blank("q5")
