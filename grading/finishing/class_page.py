"""report.html: one page about the class, which needs no other file and runs no script."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from html import escape
from statistics import mean, median

from grading.finishing import survey
from grading.finishing.holds import Standing, by_reason, summary
from grading.finishing.next_steps import to_teach_again, worth_a_look
from grading.finishing.totals import Final
from grading.report import Report, common_mistakes, number
from grading.storage.marks import Marks
from maze_player.page import whole_page

_STYLE = """
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 1.8em; border-bottom: 1px solid #8886 }
h3 { font-size: 1em; margin-bottom: 0 }
pre { background: #8882; padding: .8em; overflow-x: auto; white-space: pre-wrap }
td { padding: 0 1em 0 0; white-space: nowrap }
body { overflow-wrap: anywhere }
table { break-inside: avoid }
h2, h3 { break-after: avoid }
td:last-child { width: 100% }
.bar { border-top: 1em solid #3b82d6 }  /* a printer leaves out backgrounds, but not borders */
"""


def class_page(standings: Sequence[Standing], marks: Marks) -> str:
    finals = [each.final for each in standings if each.final]
    sections = {
        "What to do next": _holds(standings) + _next_steps(finals, marks),
        "Scores": _scores(finals),
        "Commonest mistakes": _mistakes(finals),
        "Time taken, in their own estimate": _times([each.report for each in marks.folder.records]),
        "Feedback comments": "".join(
            f"<h3>{escape(each.shown_name)}</h3><pre>{escape(each.report.feedback)}</pre>"
            for each in marks.folder.records
            if each.report.feedback
        ),
    }
    body = "".join(
        f"<h2>{title}</h2>\n{html or '<p>None.</p>'}\n" for title, html in sections.items()
    )
    return whole_page("Blind Robot", f"<h1>Blind Robot: the class</h1>\n{body}", _STYLE)


def _holds(standings: Sequence[Standing]) -> str:
    counts = "".join(f"<p>{escape(line)}</p>" for line in [*summary(standings)][::-1])
    return counts + "".join(
        f"<h3>Held. {escape(heading)}</h3><p>{escape(step)}</p>{_list(people)}"
        for heading, step, people in by_reason(standings)
    )


def _next_steps(finals: Sequence[Final], marks: Marks) -> str:
    innocent = (
        "<p>These have no effect on scores, and may be innocent. Code is not compared: "
        "the methods are too short for a match to mean anything.</p>"
    )
    return (
        f"<h3>Worth a look</h3>{innocent}{_list(worth_a_look(finals, marks))}"
        f"<h3>To teach again</h3>{_list(to_teach_again(finals))}"
    )


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(item)}</li>' for item in items) or '<li>None.</li>'}</ul>"


def _bars(rows: Iterable[tuple[str, str, float]]) -> str:
    """A row is a label, a figure, and the bar's share of the full width."""
    cells = (
        f'<tr><td>{label}<td>{figure}<td><div class="bar" style="width: {share:.0%}"></div>'
        for label, figure, share in rows
    )
    return f"<table>{''.join(cells)}</table>"


def _histogram(labels: Sequence[str], bins: Iterable[int]) -> str:
    counts = Counter(min(each, len(labels) - 1) for each in bins)
    most = max(counts.values())
    return _bars((label, str(counts[i]), counts[i] / most) for i, label in enumerate(labels))


def _scores(finals: Sequence[Final]) -> str:
    totals, possible = [f.total for f in finals if f.total is not None], finals[0].possible
    html = f"<p>These figures are for the {len(totals)} who sent work and have a total.</p>"
    if totals and possible:
        html += f"<p>Out of {possible:g}: median {median(totals):g}, mean {mean(totals):.1f}, "
        html += f"from {min(totals):g} to {max(totals):g}.</p>"
        labels = [*(f"{n}% to under {n + 10}%" for n in range(0, 90, 10)), "90% and up"]
        html += _histogram(labels, (int(round(10 * total / possible, 9)) for total in totals))
    rows, out_of = [], finals[0].asked.worths
    for item in out_of:
        if out_of[item] and (scores := [s for f in finals if (s := f.score(item)) is not None]):
            average = mean(scores)
            rows.append((item, f"{number(average)} / {out_of[item]:g}", average / out_of[item]))
    return f"{html}<h3>The mean for each line and question</h3>{_bars(rows)}"


def _mistakes(finals: Sequence[Final]) -> str:
    return "".join(
        f"<h3>{each.students} of {len(finals)}. {escape(each.title)}</h3>"
        f"<pre>{escape(each.example)}</pre>"
        for each in common_mistakes([final.report for final in finals])[:8]
    )


def _times(reports: Sequence[Report]) -> str:
    said = [words for each in reports if (words := survey.time_given(each.feedback))]
    times = [hours for words in said if (hours := survey.hours(words)) is not None]
    written = [words for words in said if survey.hours(words) is None]
    others = f"<p>{len(said)} of {len(reports)} hand-ins give a time.</p>"
    if written:
        others += f"<h3>Not counted, and as they wrote it</h3>{_list(written)}"
    if not times:
        return others
    labels = [*(f"{n} to {n + 2} hours" for n in range(0, 10, 2)), "10 or more"]
    middle = f"<p>The median is {median(times):.1f} hours, among {len(times)}.</p>"
    return middle + _histogram(labels, (int(time / 2) for time in times)) + others
