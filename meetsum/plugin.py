"""All that a plugin may import. Whatever is slow to load does so on first use, since every command loads plugins."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from meetsum.errors import InputError, NotNow, OutputError, ServiceError, SettingsError, Uncertain
from meetsum.hooks import hookimpl
from meetsum.meeting import DAY_S, ChatMessage, Speech, Turn
from meetsum.minutes import Minutes
from meetsum.parts import Part
from meetsum.remote import Finding, Letter, Platform, RemoteMeeting, Verdict, Webhook
from meetsum.text import read_text

if TYPE_CHECKING:
    from meetsum.client import Client, is_loopback, secret
    from meetsum.render.folder import check_folder, write_files
    from meetsum.render.mail import Paragraph, letter_mail, paragraphs_of, sender_address
    from meetsum.render.outline import Outline, outline_of
    from meetsum.transcripts.captions import parse_captions
    from meetsum.transcripts.clock import seconds
    from meetsum.transcripts.cues import Cue, join_sentences, paced, speaking_time_s, turns_of
    from meetsum.transcripts.documents import document_lines
    from meetsum.transcripts.file_names import date_in, date_in_name
    from meetsum.transcripts.labels import split_speakers
    from meetsum.transcripts.plain import parse_plain
    from meetsum.transcripts.platform_file import FileName, FileText, read_platform_file
    from meetsum.transcripts.reader import EMPTY_TRANSCRIPT, is_transcript, text_lines

_LATE = {
    "client": ("Client", "is_loopback", "secret"),
    "render.folder": ("check_folder", "write_files"),
    "render.mail": ("Paragraph", "letter_mail", "paragraphs_of", "sender_address"),
    "render.outline": ("Outline", "outline_of"),
    "transcripts.captions": ("parse_captions",),
    "transcripts.clock": ("seconds",),
    "transcripts.cues": ("Cue", "join_sentences", "paced", "speaking_time_s", "turns_of"),
    "transcripts.documents": ("document_lines",),
    "transcripts.file_names": ("date_in", "date_in_name"),
    "transcripts.labels": ("split_speakers",),
    "transcripts.plain": ("parse_plain",),
    "transcripts.platform_file": ("FileName", "FileText", "read_platform_file"),
    "transcripts.reader": ("EMPTY_TRANSCRIPT", "is_transcript", "text_lines"),
}

__all__ = [
    "DAY_S", "EMPTY_TRANSCRIPT", "ChatMessage", "Client", "Cue", "FileName", "FileText", "Finding", "InputError",
    "Letter", "Minutes", "NotNow", "Outline", "OutputError", "Paragraph", "Part", "Platform", "RemoteMeeting",
    "ServiceError", "SettingsError", "Speech", "Turn", "Uncertain", "Verdict", "Webhook", "check_folder", "date_in",
    "date_in_name", "document_lines", "hookimpl", "is_loopback", "is_transcript", "join_sentences", "letter_mail",
    "outline_of", "paced", "paragraphs_of", "parse_captions", "parse_plain", "read_platform_file", "read_text",
    "seconds", "secret", "sender_address", "speaking_time_s", "split_speakers", "text_lines", "turns_of", "write_files",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    for module, names in _LATE.items():
        if name in names:
            return getattr(import_module(f"meetsum.{module}"), name)
    raise AttributeError(f"meetsum.plugin has no {name!r}")
