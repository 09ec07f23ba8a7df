"""Generic text inputs: WebVTT, SRT, "Name: words", and our own JSON."""

from meetsum.transcripts.documents import document_lines
from meetsum.transcripts.file_names import date_in_name, title_from_name
from meetsum.transcripts.language import language_of
from meetsum.transcripts.omission import without
from meetsum.transcripts.reader import is_transcript, read_transcript

__all__ = [
    "date_in_name",
    "document_lines",
    "is_transcript",
    "language_of",
    "read_transcript",
    "title_from_name",
    "without",
]
