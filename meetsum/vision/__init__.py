"""What a meeting's video shows: faces, name tags, who is marked as speaking, activity and slides."""

from meetsum.vision.cameras import with_cameras
from meetsum.vision.frames import COVER, key_frame
from meetsum.vision.running import PictureError
from meetsum.vision.watch import watch

__all__ = ["COVER", "PictureError", "key_frame", "watch", "with_cameras"]
