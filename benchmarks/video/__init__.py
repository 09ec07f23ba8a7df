"""Videos of meetings whose truth is known. Pictures are RGB, and angles follow `meetsum.sight`."""
