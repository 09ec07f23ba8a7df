"""What a template can see. docs/templates.md promises these names, so they outlast changes to our records."""

from typing import Any

from meetsum.characters import one_line
from meetsum.minutes import Action, Decision, Item, Minutes
from meetsum.render.outline import line_of, outline_of, sources_of, with_status
from meetsum.text import clock


def variables_of(minutes: Minutes) -> dict[str, Any]:
    """Return plain lists, dicts and one-line texts. What is unknown is empty."""
    outline, sources = outline_of(minutes), sources_of(minutes)

    def line(item: Item) -> dict[str, Any]:
        worded = line_of(item, sources, minutes.timed)
        speaker = sources[worded.evidence[0]].speaker if worded.evidence else None
        return {"text": one_line(worded.text), "time": worded.time, "speaker": one_line(speaker or "")}

    def resolution(decision: Decision) -> dict[str, Any]:
        plain = line(decision)
        return plain | {
            "text": with_status(plain["text"], decision),
            "wording": plain["text"],
            "status": decision.status,
        }

    def task(action: Action) -> dict[str, Any]:
        return line(action) | {
            "owner": one_line(action.owner or ""),
            "owner_inferred": action.owner_inferred,
            "due": one_line(line_of(action, sources, minutes.timed).due),
            "due_date": str(action.due_date or ""),
        }

    return {
        "title": one_line(minutes.title),
        "date": str(minutes.date or ""),
        "day": outline.facts.get("Date", ""),
        "length": outline.facts.get("Length", ""),
        "language": one_line(minutes.language or ""),
        "attendees": [one_line(person.name) for person in minutes.participants],
        "notes": [one_line(note) for note in minutes.notes],
        "headline": line(minutes.headline)["text"] if minutes.headline else "",
        "summary": [line(item) for item in minutes.summary],
        "decisions": [resolution(decision) for decision in minutes.decisions],
        "actions": [task(action) for action in minutes.actions],
        "problems": [line(item) for item in minutes.problems],
        "topics": [
            {
                "title": one_line(topic.title),
                "start": clock(topic.start) * minutes.timed,
                "end": clock(topic.end) * minutes.timed,
                "contested": topic.contested,
                "points": [line(point) for point in topic.points],
            }
            for topic in minutes.topics
        ],
        "next_meeting": line(minutes.next_meeting)["text"] if minutes.next_meeting else "",
        "links": [one_line(link.text) for link in minutes.links],
        "items_sought": minutes.items_sought,
    }
