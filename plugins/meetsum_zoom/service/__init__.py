"""Zoom's cloud recordings, through a server-to-server app."""

from meetsum_zoom.service.account import Zoom

__all__ = ["Zoom"]
