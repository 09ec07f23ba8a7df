"""Which writer the settings and the machine call for."""

import logging
from importlib.metadata import version

from meetsum.engines import adapter, store, table
from meetsum.engines.device import torch_device
from meetsum.errors import ModelError
from meetsum.settings import Settings
from meetsum.writing.chat import ChatWriter
from meetsum.writing.reading import ReadingWriter
from meetsum.writing.requests import Writer
from meetsum.writing.tuned import TunedWriter

log = logging.getLogger(__name__)

BUILT_IN = "built-in"  # as --writer, it keeps a GPU on our own models
READER_GIB = 15  # as a card without bfloat16 holds its weights in 32 bits
# Apache-2.0 models, the best first, each with the GiB that its 16-bit weights and one batch should need.
GPU_WRITERS = (
    ("Qwen/Qwen3-32B", 70),
    ("Qwen/Qwen3-14B", 35),
    ("Qwen/Qwen3-8B", 21),
    ("Qwen/Qwen3-4B-Instruct-2507", 11),
)


def choose_writer(settings: Settings) -> tuple[Writer, str]:
    """Return the writer, with no model loaded yet, and what outputs and cache keys call it."""
    if settings.writer_url:
        from meetsum.writing.server import ServerWriter

        server = ServerWriter(settings.writer_url, settings.writer)
        return server, server.label
    if settings.writer != BUILT_IN and (name := settings.writer or _for_gpu(settings)):
        chat = ChatWriter(name, settings.models)
        return chat, chat.label
    label = f"{table.WRITER.label}+{adapter.revision('writer')}"
    if settings.reads_passages and not _gpu_is_too_small():
        return ReadingWriter(settings.models), f"{table.PASSAGE_WRITER.label}+{adapter.revision('reader')}, {label}"
    return TunedWriter(settings.models), label


def _for_gpu(settings: Settings) -> str | None:
    """Fetch now, so that a machine without a network still has the built-in writer."""
    name = best_that_fits(_gpu_memory_gib())
    try:
        return name if name and store.fetch(table.chat_model(name), settings.models) else None
    except ModelError:
        log.warning("%s cannot be fetched; using the built-in writer.", name)
        return None


def _gpu_is_too_small() -> bool:
    if is_small := 0 < _gpu_memory_gib() < READER_GIB:
        log.warning("This GPU has too little memory for the best preset's writer; using the default one.")
    return is_small


def best_that_fits(memory_gib: float) -> str | None:
    return next((name for name, needed_gib in GPU_WRITERS if needed_gib <= memory_gib), None)


def _gpu_memory_gib() -> float:
    """All of it, not what is free now, so that a machine always chooses and downloads the same model."""
    if version("torch").endswith("+cpu"):  # cached minutes need not wait for its import
        return 0.0
    import torch

    return torch.cuda.get_device_properties(0).total_memory / 2**30 if torch_device() == "cuda" else 0.0
