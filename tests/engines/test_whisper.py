"""Our Whisper beside transformers' own, and in faster-whisper's format."""

import json
import shutil

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from meetsum.engines.whisper import folder_of
from meetsum.engines.whisper.alignment import best_path, words_of
from meetsum.engines.whisper.model import Whisper
from meetsum.errors import ModelError
from meetsum.evaluation import word_errors


@pytest.fixture(scope="module")
def original():
    from huggingface_hub import snapshot_download

    return snapshot_download("openai/whisper-tiny", allow_patterns=["*.json", "merges.txt", "model.safetensors"])


@pytest.fixture
def clips(sample_sound):
    return [sample_sound[0, start * 16_000 : end * 16_000].astype(np.float32) for start, end in ((0, 25), (25, 31))]


def texts(folder, clips, **options):
    model = Whisper(str(folder), None)
    return [guess.text for guess in model.decode([model.encode(clip) for clip in clips], "en", **options)]


@pytest.mark.parametrize("hint", ["", "Markus, Okonkwo."])
def test_in_float32_it_writes_what_transformers_writes(original, clips, monkeypatch, hint):
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    monkeypatch.setattr("meetsum.engines.device.has_bfloat16", lambda: False)
    monkeypatch.setattr("meetsum.engines.linear.has_integers", lambda: False)
    processor, model = (
        WhisperProcessor.from_pretrained(original),
        WhisperForConditionalGeneration.from_pretrained(original),
    )
    prompt = {"prompt_ids": torch.tensor(processor.get_prompt_ids(hint))} if hint else {}
    features = processor(clips, sampling_rate=16_000, return_tensors="pt").input_features
    written = processor.batch_decode(model.generate(features, language="en", **prompt), skip_special_tokens=True)
    assert texts(original, clips, hint=hint) == written


@pytest.mark.parametrize("quantization", ["float16", "int8"])
def test_a_faster_whisper_folder_is_read(original, clips, tmp_path, quantization):
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(original, copy_files=["tokenizer.json"]).convert(
        tmp_path / "model", quantization=quantization
    )
    assert word_errors(texts(original, clips)[0], texts(tmp_path / "model", clips)[0])["wer"] < 0.1


def test_a_fine_tuned_model_with_odd_settings_writes_no_captions(original, clips, tmp_path):
    folder = shutil.copytree(original, tmp_path / "tuned")
    odd = {"suppress_tokens": [], "alignment_heads": [[10, 2]]}
    (folder / "generation_config.json").write_text(json.dumps(odd), encoding="utf-8")
    hiss = 0.1 * np.random.default_rng(0).standard_normal(160_000).astype(np.float32)
    spoken, noise = texts(folder, [clips[1], hiss])
    assert spoken == texts(original, clips[1:])[0]
    assert not set("([♪") & set(noise)


def test_a_window_is_heard_the_same_alone_and_in_a_batch(clips):
    assert texts("tiny", clips[::-1]) == [*texts("tiny", clips[1:]), *texts("tiny", clips[:1])]


def test_careful_decoding_repeats_no_long_run(clips):
    looped = [np.tile(clips[0][: 5 * 16_000], 4)]
    (plain,), (careful,) = texts("tiny", looped), texts("tiny", looped, careful=True)
    opening = " ".join(careful.split()[:6])
    assert opening in plain and careful.count(opening) == 1


@pytest.mark.parametrize("name", ["model.bin", "model.safetensors"])
def test_damaged_weights_are_refused_in_one_line(tmp_path, name):
    for part in ("tokenizer.json", "config.json"):
        shutil.copy(folder_of("tiny", None) / part, tmp_path)
    (tmp_path / name).write_bytes(b"\6\0\0\0 not a model")
    with pytest.raises(ModelError, match="cannot load it as a Whisper model"):
        Whisper(str(tmp_path), None)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 8), st.integers(1, 20), st.integers(0, 10**6))
def test_the_path_is_that_of_dynamic_time_warping(rows, columns, seed):
    from librosa.sequence import dtw

    fit = np.random.default_rng(seed).standard_normal((rows, columns))
    path = dtw(C=-fit, backtrack=True)[1][::-1]
    assert best_path(fit).tolist() == [path[path[:, 0] == row, 1].min() for row in range(rows)]


@pytest.mark.parametrize(
    ("language", "pieces", "words"),
    [
        ("en", [" Oh", ",", ' "', "Ok", "on", '"'], [(0, 1, " Oh,"), (2, 5, ' "Okon"')]),
        ("ja", ["", "会", "議", "。"], [(0, 2, "会"), (2, 3, "議。")]),
        ("ja", ["はい", "。", "「", "会"], [(0, 1, "はい。"), (2, 4, "「会")]),
        ("fr", [" Marie", " ?", " Oui", ","], [(0, 1, " Marie"), (1, 2, " ?"), (2, 3, " Oui,")]),
        ("de", [" 5", "%", " €", " pro"], [(0, 2, " 5%"), (2, 3, " €"), (3, 4, " pro")]),
        ("hi", [" स", "ी", "त", "ा", "।"], [(0, 4, " सीता।")]),
        ("en", [], []),
    ],
)
def test_tokens_join_into_words_that_end_before_their_punctuation(language, pieces, words):
    found = words_of(pieces, np.arange(len(pieces) + 1), [0.0] * len(pieces), language)
    assert [(word.start, word.end, word.text) for word in found] == words
