"""Which writer the settings, the machine and the meeting call for."""

import logging
from importlib.metadata import version

from meetsum.engines import adapter, store, table
from meetsum.engines.device import is_x86, memory_gb, torch_device
from meetsum.errors import ModelError
from meetsum.meeting import Meeting
from meetsum.settings import BUILT_IN, BUILT_IN_SMALL, Settings
from meetsum.writing.chat import ChatWriter
from meetsum.writing.reading import ReadingWriter
from meetsum.writing.requests import Writer
from meetsum.writing.tuned import TunedWriter

log = logging.getLogger(__name__)

# In a shorter meeting, a subject is seldom named far from its item, and the reader's loading would be much of the time.
LONG_MEETING_WORDS = 2000
READER_GB = 11  # of the machine's memory, about half of which it takes
READER_GPU_GIB = 15  # as a card without bfloat16 holds its weights in 32 bits
NO_READER = (
    "The writer for long meetings cannot be fetched, so a less accurate one wrote these minutes. "
    "Get it with 'meetsum models pull', then make them again."
)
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
    if settings.writer not in (BUILT_IN, BUILT_IN_SMALL) and (name := settings.writer or _for_gpu(settings)):
        chat = ChatWriter(name, settings.models)
        return chat, chat.label
    return TunedWriter(settings.models), f"{table.WRITER.label}+{adapter.revision('writer')}"


def suited_to(meeting: Meeting, writer: Writer, label: str, settings: Settings) -> tuple[Writer, str, tuple[str, ...]]:
    """Put the reader in place of the smaller built-in writer, where it is called for. Add notes for the minutes."""
    if not (isinstance(writer, TunedWriter) and meeting.in_english and _calls_for_reader(meeting, settings)):
        return writer, label, ()
    if settings.preset != "best" and not _is_at_hand(table.PASSAGE_WRITER, settings):
        return writer, label, (NO_READER,)
    return ReadingWriter(settings.models), f"{table.PASSAGE_WRITER.label}+{adapter.revision('reader')}, {label}", ()


def processor_suits_reader() -> bool:
    """Only x86 gets it in 8 bits."""
    return is_x86() and memory_gb() >= READER_GB


def _calls_for_reader(meeting: Meeting, settings: Settings) -> bool:
    is_long = sum(len(turn.text.split()) for turn in meeting.turns) >= LONG_MEETING_WORDS
    if not settings.may_read_passages or not (is_long or settings.preset == "best"):
        return False
    if gpu_gib := _gpu_memory_gib():
        if gpu_gib < READER_GPU_GIB and settings.preset == "best":
            log.warning("This GPU has too little memory for the larger writer; using the smaller one.")
        return gpu_gib >= READER_GPU_GIB
    return settings.preset == "best" or processor_suits_reader()


def _for_gpu(settings: Settings) -> str | None:
    name = best_that_fits(_gpu_memory_gib())
    if name and not _is_at_hand(table.chat_model(name), settings):
        log.warning("%s cannot be fetched; using the built-in writer.", name)
        return None
    return name


def _is_at_hand(model: table.Model, settings: Settings) -> bool:
    """Fetch now, so that a machine without a network still has a writer."""
    try:
        store.fetch(model, settings.models)
    except ModelError:
        return False
    return True


def best_that_fits(memory_gib: float) -> str | None:
    return next((name for name, needed_gib in GPU_WRITERS if needed_gib <= memory_gib), None)


def _gpu_memory_gib() -> float:
    """All of it, not what is free now, so that a machine always chooses and downloads the same model."""
    if version("torch").endswith("+cpu"):  # cached minutes need not wait for its import
        return 0.0
    import torch

    return torch.cuda.get_device_properties(0).total_memory / 2**30 if torch_device() == "cuda" else 0.0
