"""starter --html: the assignment as one page."""

import re
from html import unescape

import pytest
from conftest import ROOT

from grading.handing_out.model_answers import model_answers
from self_check.definition.manifest import assignment

pytest.importorskip("markdown_it")
from grading.handing_out.handout import handout_page  # noqa: E402

TEXT = (ROOT / "ASSIGNMENT.md").read_text("utf-8")


def page_of(text=TEXT):
    return handout_page(text, assignment())


def test_it_loses_no_words_and_holds_no_answers():
    page = page_of()
    text = re.sub(r"(?s)<figure.*</figure>", "", page)  # the game, which has a figure inside it
    shown = unescape(re.sub(r"(?s)<(script|style|nav).*?</\1>|<[^>]*>", "", text))
    written = re.sub(r"<!--.*-->|```\w*|\]\(.*?\)|(?m:^\d\. )", "", TEXT)
    assert "".join(re.findall(r"\w", written)) in "".join(re.findall(r"\w", shown))
    assert shown.count("A*") == TEXT.count("A*") and "BEGIN" not in page
    assert '"moves":[]' in page and '"estimates":[]' in page
    assert not [each for each in model_answers(assignment()).values() if each[:40] in shown]
    assert not re.search(r'(src|href)="(?!data:|#)', page)


@pytest.mark.parametrize(
    ("text", "before"),
    [
        (TEXT, "x=0123\n</code></pre>\n"),
        ("- See small.maz.\n- And so.\n\nThen.", "</ul>\n"),
        ("See small.maz.\n\nThen.", "small.maz.</p>\n"),
        ("small.maz\n\n```\n*#**\n****\n**#*\n```\nThen.", "</pre>\n"),
    ],
    ids=["shipped", "list", "paragraph", "robots"],
)
def test_the_game_is_where_the_maze_is_first_shown(text, before):
    assert page_of(text).partition("<figure")[0].endswith(before)


def test_text_stays_text_and_pictures_go_in():
    page = page_of("If <n> <!-- hush -->[a](https://example.org) ![b](docs/page.png)\n\n<script>x")
    assert "&lt;n&gt;" in page and "<script" not in page and "hush" not in page
    assert 'href="https://example.org"' in page and 'src="data:image/png;base64,' in page
    with pytest.raises(ValueError, match="shows gone.png, which is not a picture in the clone"):
        page_of("![b](gone.png)")


def test_another_file_is_not_overwritten(command, tmp_path):
    (tmp_path / "index.html").write_text("Mine")
    status, _, said = command("starter", "--html", "index.html")
    assert status == 2 and "not a page of ours" in said
    assert (tmp_path / "index.html").read_text() == "Mine"


@pytest.mark.slow
def test_a_reader_drives_the_robots_on_a_phone_and_prints_without_them(clone, tab):
    assert clone.run("starter", "s.zip", "--html", "handout.html")[0] == 0
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto((clone.folder / "handout.html").as_uri())
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    assert tab.evaluate("document.activeElement.tagName") == "BODY"  # so the arrows scroll
    for move in ("north", "west", "north", "south", "west", "west"):
        tab.locator(f".{move}").click()
    tab.locator(".status", has_text="Done in 6 moves.").wait_for()
    assert not tab.locator(".boxed").is_visible()
    tab.emulate_media(media="print")
    assert not tab.locator(".player").is_visible()
