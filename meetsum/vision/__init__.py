"""What a meeting's video shows: faces, name tags, who is marked as speaking, activity and slides."""

from meetsum.vision.cameras import with_cameras
from meetsum.vision.frames import key_frame
from meetsum.vision.watch import watch

__all__ = ["key_frame", "watch", "with_cameras"]
