"""Whisper (Radford et al. 2022), spelt out in torch.

On a processor, faster-whisper spends most of its time reading float32 keys and values, and runs the decoder a second
time for the words' times. Here they are half the size, and the times come from the attention of the one pass.
"""

from pathlib import Path

from meetsum.engines.store import fetch
from meetsum.engines.table import WHISPER_SIZES, whisper

WINDOW_S = 30.0
MAX_TOKENS = 220  # half of the decoder's context, as in training


def folder_of(name: str, models: Path | None) -> Path:
    """Take a size, a hub repository or a folder."""
    return Path(name) if _is_folder(name) else fetch(whisper(name), models)


def label(name: str) -> str:
    """Name the model for outputs and cache keys, without the path of a user's folder."""
    if not _is_folder(name):
        return whisper(name).label
    changed = max((file.stat().st_mtime for file in Path(name).iterdir()), default=0)
    return f"{Path(name).resolve().name}@{changed:.0f}"


def _is_folder(name: str) -> bool:
    return name not in WHISPER_SIZES and Path(name).is_dir()
