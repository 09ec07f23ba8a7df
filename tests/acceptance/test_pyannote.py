"""--diarizer pyannote, in the peers' environment, on a pipeline put together from local weights."""

import json

from benchmarks.environment import output_of, peers_python
from meetsum.engines.table import PYANNOTE


def test_pyannote_finds_the_speakers(sample, tmp_path):
    python = peers_python()
    output_of(python, "-m", "pip", "install", "-q", "-e", ".[pyannote]")
    output_of(python, "-m", "benchmarks.pyannote_local", "working", tmp_path / PYANNOTE.name)
    options = [
        "--diarizer",
        "pyannote",
        "--models",
        tmp_path,
        "--asr",
        "tiny",
        "--speakers",
        "3",
        "-o",
        tmp_path / "out",
    ]
    output_of(python, "-m", "meetsum_cli", "transcribe", sample / "library.m4a", "--to", "30", *options)
    meeting = json.loads((tmp_path / "out" / "transcript.json").read_bytes())
    assert len(meeting["participants"]) == 3
    assert meeting["models"]["diarization"] == PYANNOTE.label
