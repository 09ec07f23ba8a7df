"""Fetch one occurrence: its transcripts as one WebVTT file, and its recording if that is asked for."""

import datetime
import html
import os
from pathlib import Path

from meetsum.plugin import Cue, NotNow, RemoteMeeting, parse_captions, text_lines
from meetsum_teams.service.graph import Graph, segment
from meetsum_teams.service.meetings import Artifact, path_of, transcripts_of
from meetsum_teams.service.refusals import RECORDINGS, TRANSCRIPTS, Need, error_of, refusal

NAMELESS = "application/vnd.microsoft.graph.transcript+text"
RECORDING_DELAY = datetime.timedelta(hours=1)  # a recording that has not come by then was never made


def wants_recordings() -> bool:
    return os.environ.get("TEAMS_RECORDINGS") == "1"


def download(graph: Graph, meeting: RemoteMeeting, folder: Path) -> None:
    pieces = transcripts_of(graph, meeting)
    start = pieces[0].created_date_time.astimezone(datetime.UTC)
    stem = f"Meeting-{start:%Y%m%d_%H%M%S}UTC-Meeting Recording"
    folder.mkdir(parents=True, exist_ok=True)
    if wants_recordings() and len(pieces) == 1:  # no one recording covers several transcripts
        _fetch_recording(graph, meeting, pieces[0], folder / f"{stem}.mp4")
    blocks = [
        _block(cue, (piece.created_date_time - start).total_seconds())
        for piece in pieces
        for cue in _cues(graph, f"{path_of(meeting)}/transcripts/{segment(piece.id)}/content")
    ]
    (folder / f"{stem}.vtt").write_text("\n".join(["WEBVTT\n", *blocks]), encoding="utf-8")


def _cues(graph: Graph, path: str) -> list[Cue]:
    need = Need("download the transcript", TRANSCRIPTS)
    response = graph.ask("GET", f"{path}?$format=text/vtt", need, allow=(403,))
    if response.status_code == 403:
        if "SpeakerAttributionNotAllowed" not in error_of(response)[0]:
            raise refusal(response, need)
        response = graph.ask("GET", path, need, headers={"Accept": NAMELESS})
    text = response.content.decode("utf-8-sig", "replace")
    cues = parse_captions(text_lines(text)).cues
    if not cues and not text.startswith("WEBVTT"):
        raise NotNow("Teams: cannot download the transcript. What came is empty, or is no transcript.")
    return cues


def _block(cue: Cue, offset_s: float) -> str:
    words = html.escape(cue.text, quote=False)
    line = f"<v {html.escape(cue.speaker, quote=False)}>{words}</v>" if cue.speaker else words
    return f"{_clock(cue.start + offset_s)} --> {_clock(cue.end + offset_s)}\n{line}\n"


def _clock(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def _fetch_recording(graph: Graph, meeting: RemoteMeeting, transcript: Artifact, file: Path) -> None:
    if file.exists() or not transcript.content_correlation_id:
        return
    path = f"{path_of(meeting)}/recordings"
    for recording in graph.every(path, Artifact, Need("list the recordings", RECORDINGS)):
        if recording.content_correlation_id == transcript.content_correlation_id:
            graph.client.download(graph.url(f"{path}/{segment(recording.id)}/content"), file)
            return
    ended = transcript.end_date_time or transcript.created_date_time
    if datetime.datetime.now(datetime.UTC) - ended < RECORDING_DELAY:
        raise NotNow("Teams: the recording is not ready yet.", wait_s=600)
