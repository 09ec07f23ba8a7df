"""Decode recordings as streams."""

from meetsum.media.audio import Audio, load_audio
from meetsum.media.decode import audio_blocks, length_of_sound
from meetsum.media.joining import joined
from meetsum.media.video import Video, has_video

__all__ = ["Audio", "Video", "audio_blocks", "has_video", "joined", "length_of_sound", "load_audio"]
