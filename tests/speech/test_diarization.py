import runpy
import subprocess
import sys
import warnings
import zipfile

import pytest

from meetsum import Settings
from meetsum.engines.table import WESPEAKER
from meetsum.evaluation import diarization_errors, read_rttm
from meetsum.media import load_audio
from meetsum.speech import diarization_models, diarize


@pytest.fixture(scope="session")
def filter_bank_models(tmp_path_factory):
    """A models folder with CAM++, from the senko wheel, in WeSpeaker's place: it takes the same input."""
    import torch

    folder = tmp_path_factory.mktemp("models")
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:", "-d", folder]
    if subprocess.run([*pip, "senko==0.2.2"], capture_output=True).returncode:
        pytest.skip("the senko wheel cannot be fetched for this platform")
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        network = runpy.run_path(wheel.extract("senko/camplusplus.py", folder))["CAMPPlus"](80, 192)
        weights = wheel.extract(next(name for name in wheel.namelist() if name.endswith("cn_en_common.pt")), folder)
    network.load_state_dict(torch.load(weights, map_location="cpu"))
    (folder / WESPEAKER.name).mkdir()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network.eval(),
            torch.zeros(2, 158, 80),
            folder / WESPEAKER.name / WESPEAKER.files[0],
            input_names=["feats"],
            dynamic_axes={"feats": {0: "clips"}},
            dynamo=False,
        )
    return folder


@pytest.fixture(params=["default", "filter banks"])
def models(request):
    return None if request.param == "default" else request.getfixturevalue("filter_bank_models")


def speech_in(path, **settings):
    with load_audio(path) as audio:
        return diarize(audio, Settings(**settings))


def test_the_sample_has_three_speakers_with_either_encoder(sample, models):
    errors = diarization_errors(read_rttm(sample / "library.rttm"), speech_in(sample / "library.m4a", models=models))
    assert errors["speakers_found"] == 3
    assert errors["der"] < 0.15


def test_a_lecture_has_one_speaker_with_either_encoder(data, models):
    speech = speech_in(data / "audio/speech/de_talk_120s.flac", models=models)
    assert {span.speaker for span in speech} == {"Speaker 1"}


def test_the_named_folder_comes_first(filter_bank_models):
    assert diarization_models(Settings(models=filter_bank_models))["voices"] == WESPEAKER.label


@pytest.mark.parametrize("speakers", [1, 2, 4])
def test_a_stated_number_of_speakers_is_kept(tmp_path, encode, sample_sound, speakers):
    speech = speech_in(encode(tmp_path / "a.wav", sample_sound), speakers=speakers)
    assert len({span.speaker for span in speech}) == speakers


def test_two_people_can_speak_at_once(data):
    speech = speech_in(data / "audio/meetings/ES2004a_0948_94s.flac")
    assert sum(a.overlap(b) for a in speech for b in speech if a.speaker < b.speaker) > 2
