import os
import subprocess
import sys

import pytest
import torch

from meetsum.engines.linear import linear


def error_of(layer, weight, bias, x):
    right = x @ weight.T + bias
    return float(((layer(x) - right).norm(dim=-1) / right.norm(dim=-1)).max())


def test_a_huge_channel_and_a_huge_token_cost_the_others_no_precision(arithmetic):
    torch.manual_seed(0)
    weight, bias, x = torch.randn(96, 512), torch.randn(96), torch.randn(2, 20, 512)
    x[..., 7] *= 60
    weight[:, 7] /= 60
    x[0, 3] *= 1000
    assert error_of(linear(weight, bias), weight, bias, x) < 0.1


@pytest.mark.parametrize("width", [64, 100])
def test_silence_gives_the_bias_at_any_width(width):
    bias = torch.arange(8.0)
    assert linear(torch.ones(8, width), bias)(torch.zeros(3, width)).tolist() == [bias.tolist()] * 3


OVERFLOWING = """
import torch
from meetsum.engines.linear import linear

torch.manual_seed(0)
for width, tokens in [(256, 1), (256, 32), (1024, 400)]:
    x = (torch.arange(width) % 64 == 0).float().repeat(tokens, 1)  # rotates to the largest value in every channel
    for weight in (x[:1].repeat(32, 1), x[:1] + torch.randn(512, width) / 8):
        print(float((linear(weight)(x) / (x @ weight.T) - 1).abs().max()))
"""


def test_sums_do_not_overflow_with_avx2_alone():
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    done = subprocess.run([sys.executable, "-c", OVERFLOWING], env=limited, capture_output=True, check=True)
    assert list(map(float, done.stdout.split())) == pytest.approx([0] * 6, abs=0.02)
