"""Find the feedback and the answers among a student's files, even ones with a syntax error."""

from __future__ import annotations

import ast
import json
import re
import textwrap
import warnings
import zlib
from collections.abc import Iterator, Mapping, Sequence

from self_check.definition.assignment import MOST_QUESTIONS
from self_check.definition.manifest import assignment
from self_check.names import (
    CITATION_PROMPTS,
    DOCUMENTS,
    FEEDBACK_PROMPTS,
    NOTEBOOK,
    PROBLEM,
    SCRIPT,
)

PROSE = (".txt", ".md", ".tex")
SEE_ORIGINAL = "See the original."
UNREAD = f"(Its words are not copied here. {SEE_ORIGINAL})"
NOT_UTF8 = f"(This file is not UTF-8 text, so it is not shown. {SEE_ORIGINAL})"
_CODE_CELL = f"(Code is here. {SEE_ORIGINAL})"

_HASH_LINES = r"(?:^[ \t]*#.*\n)+"
_NAMED_OR_PRINTED = r"\w+ *= *|print\( *"  # as in ANSWERS = """...""", or print("""...""")
_LONG_STRING = r"[rf]?(?P<quotes>\"\"\"|''')(?P<string>[\s\S]*?)(?P=quotes)"
COMMENT = re.compile(rf"{_HASH_LINES}|^[ \t]*(?:{_NAMED_OR_PRINTED})?{_LONG_STRING}(?: *\))?", re.M)
_IMPORTS = re.compile(r"^(?:from \S+ import \([^)]*\)|(?:from|import) .*|sys\.path.*)", re.M)
_NOT_WORDS = re.compile(
    r"\W*((BEGIN|END) SOLUTION.*|Blind Robot, edition .*|!/.*|(en)?coding[:=] *(?i:utf-?8)\W*)"
)
_HEADING = re.compile(
    r"\W*(part \w+\W*)?(answers?|questions?|feedback)?\W*(q?(?P<number>\d\d?)\W*)?", re.I
)
_PICTURE = re.compile(r"[.#]\*|\*[.#]|^\*{1,10}$")  # a row such as *#**, which is no ruled line
_PART_5 = re.compile(r"^[^\w\n]*part (5|five|v)\b", re.I | re.M)
_ANSWERS = re.compile(r"^[^\w\n]*(part (5|five|v)\b|answer|question|q\d\d?\b)", re.I | re.M)
_NUMBERED = re.compile(r"^[^\w\n]*(\d\d?)[.):]", re.M)
_KEYWORD = r"^(import|from|def|for|if|while|return|pass|else)\b"
_LIKE_CODE = re.compile(rf"{_KEYWORD}|\w\w\(|\w = [\[\"']")  # run(x), but not O(n)
_PLACEHOLDER = re.compile(  # "TODO: do this later", but no more, since that may be an answer
    r"\b((TODO|TBD|FIXME)([ :.-]+[A-Za-z]+){0,4}|(?i:to ?do|tbd|your answer here))[ :.!]*$", re.M
)
_DATA = r"<?(?P<data>data:[\w/+.-]+;base64,[\w+/=]*)>?"  # a picture, written out in letters
_DEFINED_PICTURE = re.compile(rf"^\[(?P<name>[^]\n]+)\]: *{_DATA} *$", re.M)  # [image1]: <data:...>
_INLINE_PICTURE = re.compile(_DATA)
_ESCAPED_NUMBER = re.compile(r"^[#* ]*\d+\\[.)]", re.M)  # 1\.
_ESCAPE = re.compile(r"\\([-\\.()\[\]<>=+*#_!~&`])")


def as_text(content: bytes) -> str:
    """A file's text with plain line ends, or "" if it is not UTF-8."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeError:
        return ""
    return "" if "\0" in text else "\n".join(text.splitlines()) + "\n"  # UTF-16 is full of those


def is_unreadable_text(name: str, content: bytes) -> bool:
    """Whether a script or a text file has been saved as something other than UTF-8."""
    return name.lower().endswith((".py", *PROSE)) and not as_text(content)


def _words(comment: re.Match[str]) -> str:
    """A comment as it was written, without the # that starts each line."""
    text = comment["string"]
    text = re.sub(r"^[ \t]*#", "", comment[0], flags=re.M) if text is None else text
    lines = [line.rstrip() for line in text.splitlines() if not _NOT_WORDS.fullmatch(line[:200])]
    return textwrap.dedent("\n".join(lines)).strip("\n")


def _is_code(line: str) -> bool:
    """Whether a line is a statement that someone commented out. An equation is not."""
    line = line.strip()
    if len(line) > 200 or not _LIKE_CODE.search(line):
        return False
    if line.endswith(":"):  # a statement that needs a body
        line = "pass" if line == "else:" else f"{line} pass"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            statement = ast.parse(line).body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError, IndexError):
        return False
    return not isinstance(statement, (ast.Expr, ast.AnnAssign)) or isinstance(
        statement.value, ast.Call
    )


def is_blank(text: str, prompts: Sequence[str] = ()) -> bool:
    """Whether there is nothing here but headings, numbers, prompts and commented-out code."""
    lines = without_prompts(text, prompts).splitlines()
    return all(_is_frame(line, prompts) or _is_code(line) for line in lines)


def says_nothing(text: str, prompts: Sequence[str] = ()) -> bool:
    """Whether there is nothing here but headings, numbers, prompts and notes such as TODO."""
    lines = _PLACEHOLDER.sub("", without_prompts(text, prompts)).splitlines()
    return all(_is_frame(line, prompts) for line in lines)


def without_prompts(text: str, prompts: Sequence[str]) -> str:
    """Only the student's own words. prompts are the questions'."""
    for prompt in (*prompts, *CITATION_PROMPTS, *FEEDBACK_PROMPTS):
        text = text.replace(prompt, "")
    return text


def _is_frame(line: str, prompts: Sequence[str]) -> bool:
    """A number with nothing round it is no question's, but may be the whole of an answer."""
    line = line.strip()[:200]
    is_picture = " " not in line and not re.search(r"\w", line) and _PICTURE.search(line)
    heading = _HEADING.fullmatch(line.replace("_", "-"))
    if not heading or is_picture or line.isdigit():
        return False
    return not heading["number"] or _is_a_question(heading["number"], prompts)


def _is_a_question(number: str, prompts: Sequence[str]) -> bool:
    return 1 <= int(number) <= (len(prompts) or MOST_QUESTIONS)


def _is_numbered(text: str, prompts: Sequence[str]) -> bool:
    return any(_is_a_question(number, prompts) for number in _NUMBERED.findall(text))


def comments(text: str) -> Iterator[str]:
    """Every comment in a script."""
    return map(_words, COMMENT.finditer(text))


def opening_comments(text: str) -> str:
    """The student's comments before any code other than imports."""
    found, end = [], 0
    for comment in COMMENT.finditer(text):
        if _IMPORTS.sub("", text[end : comment.start()]).strip():
            break
        end, words = comment.end(), _words(comment)
        if not is_blank(words):
            found.append(words.strip("\n"))
    return "\n\n".join(found)


def closing_comments(text: str, prompts: Sequence[str]) -> str:
    """The comments after the last code, and any earlier ones that are headed as answers."""
    runs: list[tuple[list[str], int]] = []  # comments with only space between them, and their end
    for comment in COMMENT.finditer(text):
        joined = runs and not text[runs[-1][1] : comment.start()].strip()
        runs.append(([*(runs.pop()[0] if joined else []), _words(comment)], comment.end()))
    found, have_begun = [], False
    for run, end in runs:
        words = "\n\n".join(run)
        is_headed = _ANSWERS.search(words) or _is_numbered(words, prompts)
        if is_headed or have_begun or not text[end:].strip():
            found.append(words)
        # Code between two paragraphs doesn't end an answer.
        have_begun |= bool(_PART_5.search(words)) or any(prompt in words for prompt in prompts)
    answers = "\n\n".join(found)
    return answers if _may_answer(answers, prompts) else ""


def _may_answer(text: str, prompts: Sequence[str]) -> bool:
    """Under a number, even pow(2, n) is an answer, and not code that was commented out."""
    is_answer = _is_numbered(text, prompts) and not says_nothing(text, prompts)
    return is_answer or not is_blank(text, prompts)


def find_answers(files: Mapping[str, bytes], prompts: Sequence[str] | None = None) -> str:
    """The answers in a student's own_words. Prompts with nothing under them are no answers."""
    prompts = assignment().prompts if prompts is None else prompts
    found = []
    for name in sorted(files, key=lambda name: (name != SCRIPT, name != PROBLEM, name)):
        if is_unreadable_text(name, files[name]):
            words = f"{UNREAD} It is not UTF-8 text."
        elif name in (SCRIPT, PROBLEM):
            text = as_text(files[name])
            words = closing_comments(text, prompts).removeprefix(_feedback_only(text))
        elif name.lower().endswith(PROSE):
            words = _prose(name, as_text(files[name]))
        elif name.lower().endswith(NOTEBOOK):
            words = _notebook(as_text(files[name]))
        elif name.lower().endswith(DOCUMENTS):
            words = UNREAD
        else:
            continue
        if _may_answer(words, prompts):
            is_the_script = name == SCRIPT and as_text(files[name])
            found.append(words.strip("\n") if is_the_script else f"[In {name}]\n{words.strip()}")
    return "\n\n".join(found)


def _feedback_only(text: str) -> str:
    """Opening comments that only look like answers, because the feedback is numbered too."""
    opening = opening_comments(text)
    numbers = map(int, re.findall(r"(?im)^[^\w\n]*q?(\d\d?)[.):]", opening))
    is_longer = any(len(FEEDBACK_PROMPTS) < number <= MOST_QUESTIONS for number in numbers)
    return "" if is_longer or re.search(r"(?i)part (5|five)", opening) else opening


def _notebook(text: str) -> str:
    """Its Markdown cells, and the comments in its code."""
    try:
        cells = [(each["cell_type"], "".join(each["source"])) for each in json.loads(text)["cells"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return UNREAD
    words = (_in_code(text) if kind == "code" else text for kind, text in cells)
    return without_pictures("\n\n".join(filter(None, words)).encode(errors="replace").decode())


def _in_code(cell: str) -> str:
    """Code or its output may be an answer, so a cell that has any is not passed over silently."""
    has_code = COMMENT.sub("", f"{cell}\n").strip()
    return "\n".join([*comments(f"{cell}\n"), *[_CODE_CELL] * bool(has_code)])


def _prose(name: str, text: str) -> str:
    """A text file's words, or "" if it is a maze, a script or the like."""
    other = re.search(r"requirements|licen[sc]e|\.(py|maz)\.\w+$|self_check/", name, re.I)
    is_a_maze = not text.strip(".#\n \t")
    if other or is_a_maze:
        return ""
    return as_typed(text) if name.lower().endswith(".md") else text


def as_typed(markdown: str) -> str:
    """Google Docs saves Markdown with its pictures inside, and a backslash before punctuation."""
    text = without_pictures(markdown)
    return _ESCAPE.sub(r"\1", text) if _ESCAPED_NUMBER.search(text) else text


def without_pictures(markdown: str) -> str:
    """Each embedded picture becomes a note, at the place where it is shown."""
    text = _DEFINED_PICTURE.sub("", markdown)
    for picture in _DEFINED_PICTURE.finditer(markdown):
        text = text.replace(f"][{picture['name']}]", f"]({picture['data']})")
    return _INLINE_PICTURE.sub(_picture_note, text).replace("![](Picture ", "(Picture ")


def _picture_note(picture: re.Match[str]) -> str:
    """Its checksum keeps two answers apart if only their pictures differ."""
    return f"Picture {zlib.crc32(picture['data'].encode()):08x} is here. {SEE_ORIGINAL}"
