"""How a meeting sounds: energy, pitch and direction over time."""

from meetsum.sound.geometry import read_geometry
from meetsum.sound.measure import Sound, measure_sound
from meetsum.sound.tracks import direction_changes, relative_to_speaker, sound_tracks

__all__ = ["Sound", "direction_changes", "measure_sound", "read_geometry", "relative_to_speaker", "sound_tracks"]
