"""Where the first release's manual imports `Album` from."""

from phototo_imaging.album import Album

__all__ = ["Album"]
