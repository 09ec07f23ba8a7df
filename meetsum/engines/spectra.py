"""The mel spectra that Whisper and GE2E both listen to: 25 ms frames, every 10 ms."""

from functools import cache
from typing import Any

import kaldi_native_fbank as kaldi
import torch

_FRAME_SAMPLES, _HOP_SAMPLES = 400, 160


def mel_power(samples: Any, bands: int) -> Any:
    """Map (..., samples) to (..., bands, frames)."""
    window = torch.hann_window(_FRAME_SAMPLES, device=samples.device)
    spectra = torch.stft(samples, _FRAME_SAMPLES, _HOP_SAMPLES, window=window, return_complex=True)
    return torch.from_numpy(_filters(bands)).to(samples.device) @ (spectra.real**2 + spectra.imag**2)


@cache
def _filters(bands: int) -> Any:
    """They are librosa's, which takes half a second to import."""
    options, frames = kaldi.MelBanksOptions(), kaldi.FrameExtractionOptions()
    options.is_librosa, options.num_bins, options.low_freq, frames.round_to_power_of_two = True, bands, 0, False
    return kaldi.MelBanks(options, frames, 1.0).get_matrix()
