"""--diarizer pyannote, in the peers' environment, on a pipeline put together from local weights."""

import json
import shutil

from benchmarks.environment import output_of, peers_python
from meetsum.engines.table import PYANNOTE


def test_pyannote_finds_the_speakers(sample, tmp_path, tmp_path_factory):
    built = tmp_path_factory.mktemp("pipeline")  # the path of its parts must not hold the word "pyannote"
    python = peers_python()
    output_of(python, "-m", "pip", "install", "-q", "-e", ".[pyannote]")
    output_of(python, "-m", "benchmarks.pyannote_local", "working", built)
    shutil.copytree(built, tmp_path / PYANNOTE.name)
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
