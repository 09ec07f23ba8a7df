"""Voice encoders: equally long clips in, unit vectors out, near for one person and far for two."""

from pathlib import Path
from typing import Protocol

import numpy as np

from meetsum.engines.device import loaded, onnx_session, torch_device
from meetsum.engines.store import fetch, first_available
from meetsum.engines.table import GE2E, VOICES
from meetsum.meeting import SAMPLE_RATE


class VoiceEncoder(Protocol):
    clips_per_window: int  # how many clips of one speaker in ten seconds are worth their cost

    def embed(self, clips: np.ndarray) -> np.ndarray: ...


def load_voice_encoder(models: Path | None) -> VoiceEncoder:
    model = first_available(VOICES, models)
    weights = fetch(model, models) / model.files[0]
    return loaded(Ge2e, weights) if model == GE2E else FilterBankEncoder(weights)


class FilterBankEncoder:
    """WeSpeaker, or any ONNX model over 80 mean-normalised Kaldi filter banks."""

    clips_per_window = 2

    def __init__(self, weights: Path) -> None:
        import kaldi_native_fbank as kaldi

        self._session = onnx_session(weights)
        self._options = kaldi.FbankOptions()
        self._options.frame_opts.dither = 0
        self._options.frame_opts.window_type = "hamming"
        self._options.mel_opts.num_bins = 80

    def embed(self, clips: np.ndarray) -> np.ndarray:
        features = np.stack([self._filter_banks(clip) for clip in clips])
        features -= features.mean(axis=1, keepdims=True)
        return _unit(self._session.run(None, {self._session.get_inputs()[0].name: features})[0])

    def _filter_banks(self, clip: np.ndarray) -> np.ndarray:
        import kaldi_native_fbank as kaldi

        banks = kaldi.OnlineFbank(self._options)
        banks.accept_waveform(SAMPLE_RATE, (clip * 32768).tolist())
        return np.stack([banks.get_frame(i) for i in range(banks.num_frames_ready)])


class Ge2e:
    """The GE2E network (Wan et al. 2018), with Resemblyzer's weights."""

    clips_per_window = 6
    _RMS = 10 ** (-26 / 20)  # its input is not logarithmic, so level matters

    def __init__(self, weights: Path) -> None:
        import torch

        self._device = torch_device()
        layers = {"lstm": torch.nn.LSTM(40, 256, 3, batch_first=True), "linear": torch.nn.Linear(256, 256)}
        self._network = torch.nn.ModuleDict(layers).requires_grad_(False).to(self._device)
        state = torch.load(weights, map_location="cpu", weights_only=True)["model_state"]
        self._network.load_state_dict({name: state[name] for name in self._network.state_dict()})

    def embed(self, clips: np.ndarray) -> np.ndarray:
        import torch

        from meetsum.engines.spectra import mel_power

        levelled = clips * (self._RMS / (clips.std(axis=1, keepdims=True) + 1e-9))
        states, _ = self._network.lstm(mel_power(torch.from_numpy(levelled).to(self._device), 40).transpose(1, 2))
        return _unit(self._network.linear(states[:, states.shape[1] // 2 :].mean(dim=1)).cpu().numpy())


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
