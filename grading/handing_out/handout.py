"""ASSIGNMENT.md as one web page, which needs no other file."""

from __future__ import annotations

import mimetypes
import re
from base64 import b64encode
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from grading import SOLUTION
from grading.handing_out.written_parts import TEXT
from maze import Maze
from maze_player.page import player, whole_page
from maze_player.shown import Shown
from self_check.definition.assignment import Assignment

_MAZE = "small.maz"
# The player takes the keys as it starts, but here they must scroll until it is clicked.
_GAME = """<figure class="game">
<figcaption><b>Try it.</b> Gather the robots of <code>{maze}</code> on one square.
Use the buttons, or click the maze and use the arrow keys.</figcaption>
{player}
<script>{{
  const parts = document.querySelector(".game div").shadowRoot;
  parts.activeElement?.blur();
  parts.querySelector(".boxed").parentElement.hidden = true;
  parts.querySelector(".maze").style.maxHeight = "14em";
}}</script>
</figure>
"""


def handout_page(text: str, asked: Assignment) -> str:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    blocks = markdown.parse(text)
    for block in blocks:
        for token in [block, *(block.children or [])]:
            _make_self_contained(token)
        _drop_links_to_files(block.children or [])
    headings = _headings(blocks)
    if place := _place_for_game(blocks, asked):
        blocks.insert(place, _html(_game()))
    first = next((n for n, block in enumerate(blocks) if block.tag == "h2"), len(blocks))
    blocks.insert(first, _html(_contents(headings)))
    body = markdown.renderer.render(blocks, markdown.options, {})
    body = body.replace("<table>", '<div class="wide"><table>')
    body = body.replace("</table>", "</table></div>")
    term = f'<p class="term">{escape(asked.term)}</p>' if asked.term else ""
    title = next((words for tag, _, words in headings if tag == "h1"), "Blind Robot")
    style = Path(__file__).with_name("handout.css").read_text("utf-8")
    return whole_page(title, f"<main>{term}\n{body}</main>", style)


def _html(content: str) -> Token:
    return Token("html_block", "", 0, content=content)


def _make_self_contained(token: Token) -> None:
    """A picture goes into the page. Comments go, and other HTML is shown as it was typed."""
    if token.type in ("html_block", "html_inline"):
        words = escape(re.sub(r"(?s)<!--.*?-->", "", token.content))
        token.content = f"<p>{words}</p>" if token.block and words.strip() else words
    elif token.type == "image" and not str(token.attrs["src"]).startswith("data:"):
        name = unquote(str(token.attrs["src"]))
        kind = mimetypes.guess_type(name)[0] or ""
        if not (kind.startswith("image/") and (SOLUTION / name).is_file()):
            raise ValueError(
                f"{TEXT} shows {name}, which is not a picture in the clone. "
                "The page holds its own pictures, so save it there"
            )
        content = b64encode((SOLUTION / name).read_bytes()).decode()
        token.attrs["src"] = f"data:{kind};base64,{content}"


def _drop_links_to_files(tokens: list[Token]) -> None:
    """A link to README.md would lead nowhere once the page is posted, so only its words stay."""
    is_dead = False
    for token in tokens:
        if token.type == "link_open":
            address = urlsplit(str(token.attrs["href"]))
            is_dead = bool(address.path) and not (address.scheme or address.netloc)
        if token.type in ("link_open", "link_close"):
            token.hidden = is_dead


def _headings(blocks: list[Token]) -> list[tuple[str, str, str]]:
    """Give each heading an id, as GitHub would. Returns the tag, id and words of each."""
    found = []
    for opening, inside in zip(blocks, blocks[1:]):
        if opening.type == "heading_open":
            parts = inside.children or []
            words = "".join(each.content for each in parts if each.type in ("text", "code_inline"))
            name = re.sub(r"[^\w -]", "", words).lower().replace(" ", "-")
            opening.attrs["id"] = name
            found.append((opening.tag, name, words))
    return found


def _contents(headings: list[tuple[str, str, str]]) -> str:
    links = [
        f'<a href="#{name}">{escape(words)}</a>' for tag, name, words in headings if tag == "h2"
    ]
    return f'<nav aria-label="Contents">{"".join(links)}</nav>\n' if links else ""


def _place_for_game(blocks: list[Token], asked: Assignment) -> int | None:
    """After the first drawing of the maze. With none, after the first block that names it."""
    if _MAZE not in asked.pictures:
        return None
    drawing = r".*\n.*".join(map(re.escape, asked.pictures[_MAZE].split()))
    drawn = [n for n, b in enumerate(blocks) if re.search(drawing, b.content.replace("*", "."))]
    named = [n for n, block in enumerate(blocks) if _MAZE in block.content]
    for first in drawn or named:
        return next(n + 1 for n in range(first, len(blocks)) if blocks[n].level == 0)
    return None


def _game() -> str:
    maze = Maze(_MAZE)
    game = Shown(maze, [maze.floor_squares()], [], is_a_game=True)
    return _GAME.format(maze=_MAZE, player=player(game))
