"""Decode recordings as streams."""

from meetsum.media.audio import Audio, load_audio
from meetsum.media.decode import audio_blocks

__all__ = ["Audio", "audio_blocks", "load_audio"]
