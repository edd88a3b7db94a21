"""Documents keep their meaning as text, and are shown as they were written."""

import json

import pytest

from grading import documents
from grading.scoring.prose import read_prose
from grading.storage.showing import BLANK, split_answers
from grading.uploads.entries import Entry
from grading.uploads.tidy import as_upload, tidy
from self_check.definition.manifest import assignment

SIX = "".join(f"{n}. Answer number {n}.\n" for n in range(1, 7))
CELLS = [
    {"cell_type": "markdown", "source": ["1. It is $2^n$.\n", "3. ~~No~~ yes."]},
    {"cell_type": "code", "source": "run()\n# 4. Never."},
]
NOTEBOOK = json.dumps({"cells": CELLS}).encode()


def shown(files):
    return split_answers(read_prose(as_upload(files), assignment()).answers, assignment())


def test_without_the_extra(monkeypatch):
    monkeypatch.setattr(documents, "LIBRARIES", [])
    assert "a.pdf" in shown({"a.pdf": b"%PDF"})["q2"]


def test_a_notebook_is_read():
    answers = shown({"answers.ipynb": NOTEBOOK})
    assert "1. It is $2^n$." in answers["q1"] and "4. Never.\n(Code is" in answers["q4"]


@pytest.mark.parametrize("name", ["a.jpg", "a.xlsx", "a.ipynb", "a.rar", "answers"])
def test_no_answer_is_blank_beside_an_unshown_file(name):
    assert {*shown({}).values()} == {BLANK}
    assert all(f"[In {name}" in text for text in shown({name: b"?"}).values())


def test_an_oversize_document_is_named():
    upload = tidy([Entry(("a.pdf",), trouble="it is over the limit")])
    assert "a.pdf" in shown(upload)["q6"] and "over the limit" in shown(upload)["q6"]


def test_stray_text_is_shown_once():
    answers = shown({"a.txt": SIX.encode(), "sensorless_problem.py": b"x = 1\n# That is all\n"})
    assert [question for question in answers if "That is all" in answers[question]] == ["q1"]
