"""What each frame gives away about people: their faces, their tiles and tags, and private lines of text."""

from meetsum.vision.exposure.leaks import LeakFinder
from meetsum.vision.exposure.lookout import Lookout
from meetsum.vision.exposure.sighting import ScreenRules

__all__ = ["LeakFinder", "Lookout", "ScreenRules"]
