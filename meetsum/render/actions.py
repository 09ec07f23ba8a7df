"""The actions alone: as a spreadsheet, and as to-dos for a calendar."""

import datetime
import uuid
from collections import Counter

from meetsum.characters import one_line
from meetsum.minutes import Minutes
from meetsum.render.outline import line_of, sources_of
from meetsum.render.spreadsheets import spreadsheet, spreadsheet_time

_UIDS = uuid.UUID("6f1d0c52-8a3e-4b7c-9d41-2e5b7a90c3f8")


def to_csv(minutes: Minutes) -> str:
    sources = sources_of(minutes)
    rows = [["Owner", "Action", "Due date", "Due as said", "Time", "Meeting", "Meeting date", "Note"]]
    for action in minutes.actions:
        time = spreadsheet_time(line_of(action, sources, minutes.timed).time)
        notes = ["owner inferred from a look"] * action.owner_inferred + ["quotation"] * action.quoted
        cells = (action.owner, action.text, action.due_date, action.due, time, minutes.title, minutes.date)
        rows.append([*(str(cell or "") for cell in cells), "; ".join(notes)])
    return spreadsheet(rows)


def to_ics(minutes: Minutes) -> bytes:
    from icalendar import Calendar, Todo

    calendar = Calendar(version="2.0", prodid="-//meetsum//Actions//EN")
    stamp = datetime.datetime.combine(minutes.date or datetime.date(1970, 1, 1), datetime.time(), datetime.UTC)
    sources = sources_of(minutes)
    seen: Counter[str] = Counter()
    for action in minutes.actions:
        line = line_of(action, sources, minutes.timed)
        # A to-do is known by when it was said, so a new owner, wording or title makes no second one.
        anchor = f"{sources[line.evidence[0]].start:.1f}" if line.evidence else action.text
        seen[anchor] += 1
        key = ascii((str(minutes.date), round(minutes.duration, 2), anchor, seen[anchor]))
        origin = ", ".join(filter(None, (minutes.title, str(minutes.date or ""), line.time and f"at {line.time}")))
        details = (f"Owner: {line.lead}", line.tail, f"From: {origin}")
        todo = Todo(uid=str(uuid.uuid5(_UIDS, key)), status="NEEDS-ACTION")
        todo.add("dtstamp", stamp)
        todo.add("summary", one_line(f"{action.owner}: {line.text}" if action.owner else line.text))
        todo.add("description", "\n".join(map(one_line, filter(None, details))))
        if action.due_date:
            todo.add("due", action.due_date)
        calendar.add_component(todo)
    return calendar.to_ical()
