"""Facts and words of blobs, made on first need and cached."""

from reviewbot.index.files import Index, SnapshotFiles
from reviewbot.index.pool import Progress

__all__ = ["Index", "Progress", "SnapshotFiles"]
