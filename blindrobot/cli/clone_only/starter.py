"""blindrobot starter"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from blindrobot.cli.common import needing
from grading import SOLUTION
from grading.files import write_whole
from grading.handing_out.written_parts import TEXT
from grading.proof import prove, warnings
from grading.starter import hand_out, starter_files, update_our_text
from maze_player.page import GENERATOR, check_page_name
from self_check.definition.manifest import assignment
from self_check.names import LAUNCHER


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("zip", nargs="?", default="blindrobot.zip", metavar="FILE.zip")
    parser.add_argument(
        "--no-tools", action="store_true", help="leave out blindrobot.py's commands"
    )
    parser.add_argument(
        "--html", type=Path, metavar="FILE", help="also write the assignment as a web page, to post"
    )


def run(arguments: Namespace) -> int:
    asked, files = assignment(), starter_files(tools=not arguments.no_tools)
    page = _page(arguments.html, files[TEXT]) if arguments.html else ""
    for warning in warnings(files, asked):
        print(f"Warning: {warning}", flush=True)
    prove(files, asked)
    hand_out(Path(arguments.zip), files)
    if copy := update_our_text():
        print(f"Wrote the questions and the points into {TEXT}")
        print(f"Its earlier text is kept as grading/handed_out/{copy.name}")
    for key, question in asked.questions.items():
        if question.section != key:
            print(f"[{question.section}] is question {key[1:]}: in marks and --points it is {key}")
    if page:
        write_whole(arguments.html, page.encode())
        print(f"Wrote {arguments.html}")
    print(f"Wrote {arguments.zip}, edition {asked.edition}")
    if (SOLUTION / LAUNCHER).is_file():  # an installed package has none, and is never adapted
        print("Its definition is in grading/handed_out/. Commit that, so any clone can grade it.")
    return 0


def _page(path: Path, text: str) -> str:
    """Made before the proof, so that a mistake costs no wait."""
    check_page_name(path)
    if path.exists() and GENERATOR.encode() not in path.read_bytes():
        raise ValueError(f"{path} exists and is not a page of ours; choose another name")
    with needing("markdown-it-py"):
        from grading.handing_out.handout import handout_page
    return handout_page(text, assignment())
