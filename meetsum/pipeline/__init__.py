"""The order of the stages, and which of their results are cached."""

from meetsum.pipeline.run import Run

__all__ = ["Run"]
