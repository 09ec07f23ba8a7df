"""What this machine computes fastest with."""

import ctypes
import gc
import logging
import os
import platform
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

log = logging.getLogger(__name__)

Loaded = TypeVar("Loaded")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # of malloc.h


@dataclass
class _Worker:
    threads: int
    models: dict[Hashable, Any] = field(default_factory=dict)


_worker: _Worker | None = None


def become_worker(threads: int, gpu: int | None = None) -> None:
    """Make this process one of several that take meeting after meeting. Call it before any model loads."""
    global _worker
    _worker = _worker or _Worker(threads)
    os.environ.update(OMP_NUM_THREADS=str(threads), TOKENIZERS_PARALLELISM="false")
    if gpu is not None:
        os.environ["CUDA_VISIBLE_DEVICES"] = str(gpu)
    from threadpoolctl import threadpool_limits

    threadpool_limits(threads)  # of the libraries that are loaded already


def loaded(load: Callable[..., Loaded], *arguments: Hashable) -> Loaded:
    """A worker keeps each model. A single run does not, so that it never holds two at once."""
    if not _worker:
        return load(*arguments)
    if (key := (load, arguments)) not in _worker.models:
        _worker.models[key] = load(*arguments)
    model: Loaded = _worker.models[key]
    return model


def cores() -> int:
    return _worker.threads if _worker else _physical_cores()


@cache
def _physical_cores() -> int:
    from joblib import cpu_count

    return int(cpu_count(only_physical_cores=True))  # it heeds affinity and a container's quota


def memory_gb(only_free: bool = False) -> float:
    import psutil

    memory = psutil.virtual_memory()
    size: int = memory.available if only_free else memory.total
    with suppress(OSError, ValueError):  # a container's limit
        size = min(size, int(Path("/sys/fs/cgroup/memory.max").read_text(encoding="ascii")))
    return size / 1e9


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


@cache
def torch_device() -> str:
    import torch

    torch.set_num_threads(min(cores(), torch.get_num_threads()))
    _reuse_freed_memory()
    try:
        return "cuda" if torch.cuda.is_available() and torch.ones(2, device="cuda").sum().item() else "cpu"
    except RuntimeError:  # a card too new or too old for this build of torch, or one that is full
        log.warning("torch cannot use this GPU; working on the processor.")
        return "cpu"


def room_on_gpu() -> int:
    """Return the bytes that tensors may still take there, or 0 without a GPU."""
    import torch

    if torch_device() != "cuda":
        return 0
    return torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved() - torch.cuda.memory_allocated()


def has_bfloat16() -> bool:
    """Say whether bfloat16 is done in hardware; emulated, it is many times slower than float32."""
    import torch

    if torch_device() == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.backends.cpu.get_cpu_capability() == "AVX512" and torch.cpu._is_avx512_bf16_supported()


def float_type() -> Any:
    import torch

    return torch.bfloat16 if has_bfloat16() else torch.float32


def onnx_session(path: Path) -> Any:
    return loaded(_onnx_session, path)


def _onnx_session(path: Path) -> Any:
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
    if not _worker:  # it has dropped no model
        gc.collect()
    if glibc := _glibc():
        glibc.malloc_trim(0)


def _reuse_freed_memory() -> None:
    """glibc gives each large tensor back and faults the next one in, which takes a sixth of a model's time."""
    if glibc := _glibc():
        glibc.mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)
        glibc.mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
