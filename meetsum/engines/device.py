"""What this machine computes fastest with."""

import ctypes
import gc
import logging
import platform
from functools import cache
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)


@cache
def cores() -> int:
    from joblib import cpu_count

    return int(cpu_count(only_physical_cores=True))  # it heeds affinity and a container's quota


@cache
def torch_device() -> str:
    import torch

    torch.set_num_threads(min(cores(), torch.get_num_threads()))
    try:
        return "cuda" if torch.cuda.is_available() and torch.ones(2, device="cuda").sum().item() else "cpu"
    except RuntimeError:  # a card too new or too old for this build of torch, or one that is full
        log.warning("torch cannot use this GPU; working on the processor.")
        return "cpu"


def has_bfloat16() -> bool:
    """Say whether bfloat16 is done in hardware; emulated, it is many times slower than float32."""
    import torch

    if torch_device() == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()


def onnx_session(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # other libraries run between calls
    providers = [name for name in onnxruntime.get_available_providers() if name.startswith(("CUDA", "CPU"))]
    return onnxruntime.InferenceSession(str(path), options, providers=providers)


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.disable_progress_bar()


def release_memory() -> None:
    """Give back what a finished stage's model held. glibc would keep a gigabyte of it, beside the next model."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
