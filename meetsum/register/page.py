"""index.html. The register goes into it as data, and its script draws a screenful at a time."""

from collections.abc import Sequence
from typing import Any

from markupsafe import Markup
from pydantic_core import to_json

from meetsum.characters import one_line
from meetsum.register.archive import Archive
from meetsum.register.entry import ActionLine, DecisionLine, Line
from meetsum.register.mentions import HORIZON
from meetsum.render.offline import offline_page
from meetsum.render.outline import date_in_words, length_in_words


def to_html(archive: Archive, failures: Sequence[tuple[str, str]]) -> str:
    dates = [entry.date for entry in archive.entries if entry.date]
    seconds = sum(entry.duration or 0 for entry in archive.entries)
    return offline_page(
        "index.html",
        styles=("index.css",),
        scripts=("index-lines.js", "fold.js", "index-series.js", "index.js"),
        period=list(dict.fromkeys(map(date_in_words, dates[:1] + dates[-1:]))),
        length=length_in_words(seconds) if seconds else "",
        failures=sorted((one_line(source), one_line(cause)) for source, cause in failures),
        horizon=HORIZON,
        # Without a "<", nothing in the data can end its element.
        register=Markup(to_json(_register(archive)).decode().replace("<", "\\u003c")),
    )


def _register(archive: Archive) -> dict[str, Any]:
    """Rows are lists, to keep the page small. index-lines.js names their members."""
    owners = {key: place for place, key in enumerate(archive.owners)}
    meetings = []
    for place, entry in enumerate(archive.entries):
        actions = [
            (
                *(action.text, action.fragment, action.time, owners.get(action.owner_key, action.owner)),
                *(int(action.owner_inferred), action.due, action.due_date or ""),
                [
                    (line.text, line.fragment, line.time, later, _kind_of(line))
                    for later, line in archive.mentions.get((place, number), ())
                ],
            )
            for number, action in enumerate(entry.actions)
        ]
        decisions = [(line.text, line.fragment, line.time, line.status) for line in entry.decisions]
        length = length_in_words(entry.duration) if entry.duration else ""
        present = [owners[key] for key in entry.people if key in owners]
        folder = "" if entry.redacted else archive.folders[place].rpartition("/")[0]
        about = (entry.title, entry.date or "", archive.pages[place], length, entry.language or "en", entry.redacted)
        meetings.append((*about, entry.attendees, present, entry.headline, actions, decisions, folder))
    series = [(each.title, each.meetings) for each in archive.series]
    return {"owners": list(archive.owners.values()), "meetings": meetings, "series": series}


def _kind_of(line: Line) -> str:
    if isinstance(line, ActionLine):
        return f"Action for {line.owner}" if line.owner else "Action"
    return f"Decision, {line.status}" if isinstance(line, DecisionLine) else ""
