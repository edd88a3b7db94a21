"""The sheets and their key, as web pages to print in black and white."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from grading.quiz.questions import Figure, Question
from maze_player.page import whole_page
from maze_player.svg import maze_svg
from self_check.definition.assignment import share_out

Sheet = tuple[str, list[Question]]  # the student's name, if it is known, and their questions

_DIGIT = 3.2  # mm, or 9 points: the size of an axis number on a sheet
_AXES = 0.7  # squares that the axes add to a small maze's width and height
_STYLE = """
@page { margin: 13mm }
body { font: 10.5pt/1.3 sans-serif; color: #000; background: #fff; max-width: 184mm; margin: auto }
section + section { break-before: page }
h1 { font-size: 13pt; margin: 0; overflow-wrap: anywhere }
p, ul { margin: 1.5mm 0 }
article { border-top: 1px solid; break-inside: avoid; display: flow-root; min-height: 48mm }
aside { float: right; display: flex; margin: 2mm 0 1mm 4mm }
figure { margin: 0 0 0 2mm; text-align: center; font-size: 8pt }
svg { display: block; margin: 0 auto 1mm; width: 44mm; height: 40mm; overflow: visible }
td { border: 1px solid; padding: 1mm 2mm; text-align: center }
table { border-collapse: collapse }
.floor { fill: #fff } .walls { fill: #777 } .lines { stroke: #777 }
.axes { fill: #000; font-size: var(--digit); transform: translate(-.04px, calc(.5em - .14px)) }
.edge, .goal, .dots { stroke: #000 } .dots { stroke-width: .45 }
.key { font-size: 8.5pt } .key svg { width: 29mm; height: 26mm; margin: auto }
.key .axes { font-size: .66px } .key article { min-height: 0 }
.key h1 { font-size: 10pt } .working { display: flex }
"""
_LEGEND = (
    "<p>Ten minutes. A dot is a square where the robot may be. Grey squares are walls, and a "
    "framed square is the goal. North is up. Squares are written (x,y).</p>"
)


def _figure(figure: Figure) -> str:
    """An SVG's unit is one square, so its axis numbers are sized against that to print alike."""
    caption, maze, state, goal = figure
    square = min(44 / (maze.width + _AXES), 40 / (maze.height + _AXES))  # in mm, as in _STYLE
    style = f"--digit: {_DIGIT / square:.2f}px"
    return f'<figure style="{style}">{maze_svg(maze, state, goal)}{escape(caption)}</figure>'


def _figures(figures: Sequence[Figure]) -> str:
    return "".join(map(_figure, figures))


def _asked(number: int, question: Question) -> str:
    rows = ["".join(f"<td>{escape(str(cell))}</td>" for cell in row) for row in question.table]
    shown = _figures(question.figures) or f"<table><tr>{'<tr>'.join(rows)}</table>"
    return f"<aside>{shown}</aside><p><b>{number}.</b> {escape(question.text)}</p>"


def _answered(question: Question, points: float) -> str:
    wrong = "".join(
        f"<li><b>{escape(answer)}</b>: {escape(why)}</li>" for answer, why in question.mistakes
    )
    return (
        f"<p><b>{points:g} points.</b> Answer: <b>{escape(question.answer)}</b>. "
        f"{escape(question.why)}</p>"
        f'<div class="working">{_figures(question.working)}</div>'
        f"<p>Wrong answers, and what they point to:</p><ul>{wrong}</ul>"
    )


def page(sheets: Sequence[Sheet], seed: int, key: bool, points: float = 10) -> str:
    """The seed is on the key alone, since whoever has it can make the key."""
    title = (
        f"Key to the Blind Robot quiz (seed {seed}), out of {points:g}"
        if key
        else "Blind Robot quiz"
    )
    parts = [f'<body class="{"key" if key else "quiz"}">']
    for number, (name, questions) in enumerate(sheets, 1):
        which = "" if name else f", sheet {number}"  # a named one must not depend on its place
        worths = share_out(points, [1] * len(questions))
        who = escape(name[:100]) or "_" * 24
        parts.append(f"<section><h1>{title}{which}. Name: <bdi>{who}</bdi></h1>")
        if not key:
            parts.append(_LEGEND)
        for place, question in enumerate(questions, 1):
            answer = _answered(question, worths[place - 1]) if key else ""
            parts.append(f"<article>{_asked(place, question)}{answer}</article>")
        parts.append("</section>")
    return whole_page(title, "\n".join(parts), _STYLE)
