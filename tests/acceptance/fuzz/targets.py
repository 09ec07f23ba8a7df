"""Our own parsers, grouped by where their input comes in. A target returns, or raises a `MeetsumError`.

meetsum is imported late, so that atheris can count its coverage.
"""

import datetime
import hmac
import math
import os
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import SimpleNamespace

from meetsum.errors import InputError
from tests.acceptance.fuzz.seeds import BETWEEN_FILES, ROOT, files_in, zipped

SECRET = "fuzz"


def prepare(target):
    """No model loads, not even the small one that tells the language."""
    import_module("meetsum.transcripts.reader").language_of = lambda _: "en"
    os.environ |= {"ZOOM_WEBHOOK_SECRET": SECRET, "TEAMS_WEBHOOK_SECRET": SECRET}


def transcripts(data, folder):
    from meetsum.transcripts import read_transcript

    _check(read_transcript(_write(data, folder)))


def zoom(data, folder):
    from meetsum_zoom.files import read

    _platform_file(_write(data, folder), [read])


def teams_and_meet(data, folder):
    from meetsum_meet.files import read as read_meet
    from meetsum_teams.files import read as read_teams

    _platform_file(_write(data, folder), [read_teams, read_meet])


def exports(data, folder):
    """Several files are a folder, or a zip if the first is called "packed". One file is taken as it is."""
    from meetsum.exports import files_of
    from meetsum.hooks import hooks
    from meetsum.parts import Part
    from meetsum.transcripts import read_transcript

    if data.startswith(b"packed\n"):
        (source := folder / "export.zip").write_bytes(zipped(files_in(data)[1:]))
    else:
        paths = [_write(file, folder) for file in data.split(BETWEEN_FILES)[:30]]
        source = folder if paths[1:] else paths[0]
    with files_of(source) as (_, files):
        parts = {}
        for file in files:
            with suppress(InputError):
                parts[file] = hooks().read_source(path=file) or Part(turns=read_transcript(file).turns, rank=-100)
        _combine(source, parts)


def options(data, folder):
    from meetsum.pipeline.skimming import read_length
    from meetsum.sound.geometry import read_geometry
    from meetsum.text import parse_time, read_terms
    from meetsum.writing.dates import due_date
    from meetsum.writing.steering import read_agenda
    from meetsum_cli.summarize import summarize

    name, _, content = data.partition(b"\n")
    (path := folder / "given").write_bytes(content)
    lines = os.fsdecode(content).split("\n")  # as an argument arrives
    if name == b"agenda":
        assert all(line and line == line.strip() for line in read_agenda(path))
    elif name == b"vocabulary":
        assert all(term.strip() for term in read_terms(str(path)))
    elif name == b"geometry":
        assert math.isfinite((read_geometry(path) ** 2).sum())
    elif name == b"times":
        assert all(0 <= (read_length(line)(60) if "%" in line else parse_time(line)) < math.inf for line in lines)
    elif name == b"due":
        for day in (datetime.date(2026, 1, 31) + datetime.timedelta(len(data) % 800), datetime.date.max):
            assert all((due_date(line, day) or day) >= day for line in lines)
    else:
        summarize.make_context("summarize", ["call.vtt", "--config", str(path)])


def records(data, folder):
    from meetsum.review.edits import FILE, read_edits, write_edits
    from meetsum.stored import from_json, to_json
    from meetsum.text import read_text

    name, _, content = data.partition(b"\n")
    (path := folder / FILE).write_bytes(content)
    if name.startswith(b"edits"):
        write_edits(folder, edits := read_edits(folder))
        assert read_edits(folder) == edits
    elif name.startswith(b"minutes"):
        stored = to_json(from_json(read_text(path)))
        assert _sure(lambda: to_json(from_json(stored))) == stored
    elif name.startswith(b"edited"):
        _corrections(path)
    else:
        _plan(path)


def references_and_webhooks(data, folder):
    from meetsum.evaluation.references import Corpus, read_annotation, read_rttm, read_stm
    from meetsum.remote import Webhook
    from meetsum_teams.service import notifications
    from meetsum_zoom.service import webhooks

    name, _, body = data.partition(b"\n")
    if name.startswith((b"zoom", b"teams")):
        stamp = str(int(time.time()))
        signature = hmac.new(SECRET.encode(), f"v0:{stamp}:".encode() + body, "sha256").hexdigest()
        headers = {"x-zm-request-timestamp": stamp, "x-zm-signature": f"v0={signature}"}
        verdict = (webhooks if name.startswith(b"zoom") else notifications).verify(Webhook(headers, {}, body))
        assert verdict.status in (200, 202, 400, 401)
        for meeting in verdict.meetings:
            assert meeting.id.encode() and (not meeting.start or meeting.start.astimezone())
    elif name.endswith(b".json"):
        if isinstance(annotation := read_annotation(_write(data, folder)), Corpus):
            assert all(math.isfinite(span.duration) for spans in annotation.evidence() for span in spans)
    else:
        _check_spans((read_rttm if name.endswith(b".rttm") else read_stm)(_write(data, folder)))


TARGETS = {
    target.__name__: target
    for target in (transcripts, zoom, teams_and_meet, exports, options, records, references_and_webhooks)
}


def _write(data, folder):
    """Write the file under as much of its name as is safe, and fits on a line."""
    name, _, content = data.partition(b"\n")
    parts = (" ".join(os.fsdecode(part[:200]).replace("\0", "").splitlines()) for part in name.split(b"/")[-3:])
    path = folder.joinpath(*(part if part.strip(".") else "_" for part in parts))
    if path.suffix == ".docx" and content.startswith(b"<"):
        content = zipped([(b"word/document.xml", content)])
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError("Two of the files have one name.") from error
    return path


def _platform_file(path, readers):
    from meetsum.parts import Part

    if part := next(filter(None, (read(path) for read in readers)), None):
        beside = {} if part.turns else {path.parent / "sound": Part(recording=path)}  # or a chat would be refused
        _combine(path, {path: part, **beside})


def _combine(source, parts):
    from meetsum.exports import combine
    from meetsum.meeting import Meeting, Participant

    export = combine(source, parts, lambda _: None)
    shared = {name: getattr(export, name) for name in ("date", "turns", "chat", "speech", "notes")}
    people = tuple(Participant(name, 0) for name in (*export.attendees, *export.tracks.values()))
    duration = max((turn.end for turn in export.turns), default=0)
    _check(Meeting(title=export.title or "", duration=duration, participants=people, **shared))


def _corrections(path):
    from meetsum.meeting import Span
    from meetsum.privacy.voices.corrections import with_corrections, without_covered
    from meetsum.transcripts import read_transcript

    given = read_transcript(path)
    for meeting in _heard():
        for left_out in ([], [Span(5, 21)]):
            with suppress(InputError):
                corrected = with_corrections(meeting, given, left_out, ["P01"])
                _check(without_covered(corrected.meeting, corrected.covered)[0])


@cache
def _heard():
    from meetsum.meeting import Meeting, Turn, Word
    from meetsum.transcripts import read_transcript

    turns = []
    for start, speaker, text in [(0, "Ana", "We order the selves from Ana Ruiz today."), (20, "Bo", "Fine, I will.")]:
        words = tuple(Word(start + n, start + n + 1, f" {word}", 0.3) for n, word in enumerate(text.split()))
        turns.append(Turn(start, words[-1].end, f"t{start}", speaker, text, words))
    return Meeting(title="", duration=60, turns=tuple(turns)), read_transcript(ROOT / "tests/formats/minutes-1.json")


def _plan(path):
    """What is read must still be there after another recording has been added."""
    from meetsum.plan import Person
    from meetsum.privacy.plan_file import plan_text, read_plan

    plan = read_plan(path, "3fa29c01", "two.mp4")
    assert all(0 <= span.start < span.end for span in (*plan.spans, *plan.boxes))
    names = SimpleNamespace(people=(*plan.people, Person("Ysolde Quarrington", "Person XY")), terms=["Vega"])
    path.write_text(plan_text(path, names, _heard()[0], "new.mp4", "new"), encoding="utf-8")
    again = _sure(lambda: read_plan(path, "3fa29c01"))
    assert (again.people, again.spans, again.boxes) == (names.people, plan.spans, plan.boxes)


def _check(meeting):
    from meetsum.stored import from_json, to_json

    _check_spans([*meeting.turns, *meeting.speech])
    starts = [turn.start for turn in meeting.turns]
    assert starts == sorted(starts)
    stored = to_json(meeting).encode().decode()
    assert _sure(lambda: to_json(from_json(stored))) == stored  # which checks the ids too


def _check_spans(spans):
    assert all(0 <= span.start <= span.end < math.inf for span in spans)


def _sure(read):
    try:
        return read()
    except InputError as error:
        raise AssertionError(f"what we wrote is refused: {error}") from error
