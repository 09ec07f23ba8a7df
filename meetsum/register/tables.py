"""The register as spreadsheets."""

from collections import defaultdict

from meetsum.register.archive import Archive
from meetsum.render.spreadsheets import spreadsheet, spreadsheet_time

_UNNAMED = "?"  # in place of an owner's key


def meetings_csv(archive: Archive) -> str:
    series = {place: each.title for each in archive.series for place in each.meetings}
    rows = [["Date", "Meeting", "Minutes long", "Attendees", "Headline", "Actions", "Decisions", "Series", "Link"]]
    for place, entry in enumerate(archive.entries):
        length = "" if entry.duration is None else f"{entry.duration / 60:.0f}"
        about = (str(entry.date or ""), entry.title, length, "; ".join(entry.attendees), entry.headline)
        counts = (str(len(entry.actions)), str(len(entry.decisions)))
        rows.append([*about, *counts, series.get(place, ""), archive.pages[place]])
    return spreadsheet(rows)


def actions_csv(archive: Archive) -> str:
    """List actions by owner, then by date. Those of unnamed speakers and of nobody come last."""
    dates = [str(entry.date or "") for entry in archive.entries]
    by_owner = defaultdict(list)
    for place, entry in enumerate(archive.entries):
        for number, action in enumerate(entry.actions):
            # The folder keeps two meetings' "Speaker 1" apart in a filter or a pivot table.
            owner = archive.owners.get(action.owner_key) or (
                action.owner and f"{action.owner} ({archive.folders[place]})"
            )
            mentions = archive.mentions.get((place, number), ())
            by_owner[action.owner_key or (owner and _UNNAMED)].append(
                (
                    owner,
                    action.text,
                    str(action.due_date or ""),
                    action.due,
                    spreadsheet_time(action.time),
                    entry.title,
                    dates[place],
                    "owner inferred from a look" * action.owner_inferred,
                    "; ".join([dates[mention.meeting] for mention in mentions]),
                    archive.pages[place] + action.fragment,
                )
            )
    head = "Owner,Action,Due date,Due as said,Time,Meeting,Meeting date,Note,Mentioned on,Link".split(",")
    return spreadsheet([head, *(row for key in (*archive.owners, _UNNAMED, "") for row in by_owner[key])])


def decisions_csv(archive: Archive) -> str:
    rows = [("Meeting date", "Status", "Decision", "Time", "Meeting", "Link")]
    for entry, page in zip(archive.entries, archive.pages, strict=True):
        date = str(entry.date or "")
        rows += [
            (date, line.status, line.text, spreadsheet_time(line.time), entry.title, page + line.fragment)
            for line in entry.decisions
        ]
    return spreadsheet(rows)
