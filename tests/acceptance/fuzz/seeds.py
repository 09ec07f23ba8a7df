"""Where fuzzing starts. An input is one or more files: each is its name, a line break and its content."""

import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

BETWEEN_FILES = b"\n====\n"
ROOT = Path(__file__).parents[3]
EXPORTS = ROOT.parent / "shared" / "data" / "exports"  # used where it is there

VTT = "WEBVTT\n\nNOTE x\n\n1\n00:00:01.000 --> 00:00:04.500\n<v Ana>We order the shelves\n\n"
VTT += "00:04.500 --> 01:09.000 line:0\nBo Li: from <b>Person A</b> [unclear] today. Fine, I will ring them.\n"
SRT = "1\n00:00:01,000 --> 00:00:04,000\nAna: We order the shelves\n\n2\n00:00:20,000 --> 00:00:24,000\n- Bo: Fine.\n"
PLAIN = "# Roof: plan\n[00:00:01] Ana: We order the shelves.\n**Bo** (10:02 AM): Fine,\nI will.\n10:03\nAna: Good.\n"
CHAT = (
    '10:00:05 From Ana to Ben (Privately):\n\tA secret\n\t\n10:00:09 From Bo to Everyone:\n\tReplying to "A..."\n\nHi\n'
)
OWN = {
    "transcripts": {"call 2026-03-02.vtt": VTT, "call.srt": SRT, "call.txt": PLAIN},
    "zoom": {
        "meeting_saved_chat.txt": CHAT,
        "2026-02-17 11.00.05 Roof/closed_caption.txt": "[Ana] 23:59:58\nHello there\n\n[Bo] 00:00:03\nHi.\n",
        "2026-02-17 11.00.05 Roof/Audio Record/audioAnaMcNeil11234567890.m4a": "\0\0\0 ftyp",
        "GMT20260310-140207_Roof_gallery_1920x1080.mp4": "\0\0\0 ftyp",
    },
    "teams_and_meet": {
        "Roof-20260310_140207-Meeting Transcript.txt": "Ana Ruiz   0:03\nHello.\n\nBo Li   1:02:03\nHi.\n",
        "Roof (2024-04-16 10_00 GMT+1) - Chat.sbv": "00:00:01.000,00:00:04.000\nAna: Hello\n",
        "A - 2026_03_10 14_02 GMT - Gemini.md": "📝 Notes\n📖 Transcript\n## Roof - Transcript\n**Ana:** Hi.\n",
    },
    "options": {
        "meetsum.toml": 'length = "short"\nspeakers = 3\nno-video = true\nagenda = "a.txt"\nvocabulary = ["Helm"]\n'
        'omit = ["1:00-2:00"]\ndate = 2026-03-02\n[name]\n"Speaker 1" = "Ana"\n[camera]\nAna = "ana.mp4"\n',
        "agenda": "## Agenda\n1. Roof (10 min)\n9:00 AM - 9:30 AM Welcome\n- [ ] Q3\nII. Van, 5 minutes\n",
        "vocabulary": '- Node.js\n"Ana Ruiz"; Helm,\n',
        "geometry": '{"microphones_m": [[-0.05, 0, 0], [0.05, 0, 0]]}',
        "times": "1:02:03.5\n12:30\n1h5m\n90s\n10%",
        "due": "by Friday at 5.30 pm\nend of next month\nthe twenty-first of March 2027\nin three weeks from tomorrow\n"
        "a week from Monday\nat Monday's huddle\n2026-05-01\nTuesday the 3rd\neod\nthis week",
    },
    "records": {"edited.vtt": VTT, "edited.txt": PLAIN,
                "plan": 'format = 1\npeople = [{ name = "Bo", pseudonym = "P01" }]\n[recordings]\na.file = "a.mp4"\n'
                '[[recordings.3fa29c01.spans]]\nfrom = 00:01:00\nto = "end"  # private'},
    "references_and_webhooks": {
        "a.rttm": "SPEAKER a 1 0.50 3.25 <NA> <NA> Ana <NA> <NA>\n;; x\nSPEAKER a 1 4 1 <NA> <NA> Bo\n",
        "a.stm": "a 1 Ana 0.5 3.0 <o,f0,male> we order\na 1 gap 3 4 ignore_time_segment_in_scoring\n",
        "a.truth.json": '{"decisions": [{"text": "Buy", "keys": [["buy"]], "at": 3.5}], "actions": [], "problems": [],'
        ' "topics": [{"start": 0}], "traps": [{"section": "actions", "keys": [["sell"]]}]}',
        "a.json": '{"utterances": [{"start": 0, "end": 2}, {"start": 2, "end": 5}], "summary": {"actions": ["Buy."]},'
        ' "links": [{"section": "actions", "index": 0, "utterances": [1]}], "topics": [{"first": 0}]}',
        "zoom": '{"event": "recording.completed", "payload": {"object": {"uuid": "a/b==", "host_id": "h", "id": 81,'
        ' "start_time": "2026-03-10T14:02:07Z", "topic": "Roof", "recording_files": [{"file_size": 9}]}}}',
        "zoom-challenge": '{"event": "endpoint.url_validation", "payload": {"plainToken": "abc"}}',
        "teams": json.dumps({"value": [
            {"clientState": "fuzz", "changeType": "created",
             "resource": f"{owner}/onlineMeetings('{meeting}')/transcripts('YQ==')"}
            for owner in ("communications", "users('6da79a87-3d9a-4079-abd0-d7fb12926185')")
            for meeting in ["MSo2ZGE3OWE4Ny0zZDlhLTQwNzktYWJkMC1kN2ZiMTI5MjYxODUqMCoqMTk="]
        ]}),
    },
}  # fmt: skip
_PLATFORMS = {"transcripts": ("",), "zoom": ("zoom",), "teams_and_meet": ("teams", "meet")}
_FORMATS = {"transcripts": "minutes-1.json", "records": "[pem]*-1*.[jt]*"}


def seeds_of(target):
    if target == "exports":
        return _exports()
    seeds = [_file(name, text.encode()) for name, text in OWN[target].items()]
    if target in _FORMATS:
        seeds += [_read(path, path.parent) for path in sorted((ROOT / "tests" / "formats").glob(_FORMATS[target]))]
    if target == "records":
        seeds.append(_file("edited.json", (ROOT / "tests" / "formats" / "minutes-1.json").read_bytes()))
    return seeds + [file for platform in _PLATFORMS.get(target, ()) for case in _cases(platform) for file in case]


def files_in(data):
    return [(name, content) for name, _, content in (file.partition(b"\n") for file in data.split(BETWEEN_FILES))]


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name.decode(errors="replace")[:5000] or "_"), content, method)
    return packed.getvalue()


def _exports():
    cases = [*_cases(""), seeds_of("zoom")[:4], [_file("call.vtt", VTT.encode()), _file("chat.txt", CHAT.encode())]]
    folders = [BETWEEN_FILES.join(case) for case in cases if len(case) > 1]
    folders.append(folders[-1] + BETWEEN_FILES + _file(".meetsum-digests", b"00  call.vtt\n"))
    methods = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
    raw = [_file("a.zip", zipped(files_in(folders[-2]), method)) for method in methods]
    word = (
        b'<d xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:r><w:t>Ana: Hi.</w:t></w:r></d>'
    )
    raw.append(_file("a.docx", zipped([(b"word/document.xml", word)], zipfile.ZIP_DEFLATED)))
    return [*folders, *(_file("packed", b"") + BETWEEN_FILES + folder for folder in folders), *raw]


def _cases(platform):
    for case in sorted(EXPORTS.glob(f"{platform}*/")):
        yield [_read(path, case) for path in sorted(case.rglob("*.*")) if path.is_file() and path.stem != "expected"]


def _read(path, folder):
    """A Word file is kept as its XML, and UTF-16 as UTF-8, so that a change lands in the text."""
    content = path.read_bytes()
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        content = archive.read("word/document.xml")
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        content = content.decode("utf-16").encode()
    return _file(path.relative_to(folder).as_posix(), content)


def _file(name, content):
    return name.encode() + b"\n" + content
