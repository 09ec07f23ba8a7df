import librosa
import numpy as np
import pytest
import torch

from meetsum.engines.spectra import mel_power


@pytest.mark.parametrize("bands", [40, 80, 128])
def test_the_spectra_are_librosas(bands):
    samples = np.random.default_rng(0).standard_normal(4000).astype(np.float32)
    theirs = librosa.feature.melspectrogram(
        y=samples, sr=16_000, n_fft=400, hop_length=160, n_mels=bands, pad_mode="reflect"
    )
    assert mel_power(torch.from_numpy(samples), bands).numpy() == pytest.approx(theirs, rel=1e-3, abs=1e-4)
