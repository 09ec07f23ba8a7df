"""Text files, and times as people write them."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from meetsum.errors import InputError, SettingsError

MAX_TEXT_MB = 50
MAX_BAD_BYTES = 8
MAX_TIME_S = 1000 * 3600

# The first that fits wins: left to rank encodings by itself, the detector misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_NO_LETTER = re.compile("[\x81\x8d\x8f\x90\x9d]")  # in Windows-1252
_ACCENTS_ALONE = re.compile("[\xc0-\xff]{4}")  # as it shows the words of another script
# tomllib takes quadratic time over a long dotted key, and Python cannot print a huge number.
_ABSURD_TOML = re.compile(r"""(?m)(?:^|[{,])[ \t\[]*+(?:[\w"' \t-]++\.){100}|\b0[xob]\w{1000}""")
_UNSEEN = re.compile(
    r"\x1b\[[0-9;]{0,20}m"
    r"|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_TIME_OF_DAY = r"\d\d?:\d\d(?: ?[AaPp]\.?[Mm]\.?)?"
_MARKERS = re.compile(
    r"^(?:\s*(?:(?:[-*•–·]|#+|\[[ xX]\]|\d+(?:\.\d+)+\.?|\(?(?:\d+|[A-Za-z]|[IVXivx]+)[.)]"
    rf"|{_TIME_OF_DAY}(?:\s*[-–]\s*{_TIME_OF_DAY})?)\s|\d+[.)](?=[A-Z])))*"
)
_NUMBER = r"\d{1,9}(?:\.\d+)?"
_ON_A_CLOCK = re.compile(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]?\d(?:\.\d+)?)")
_WITH_UNITS = re.compile(rf"(?:({_NUMBER}) ?h ?)?(?:({_NUMBER}) ?m(?:in)? ?)?(?:({_NUMBER}) ?s?)?")


def read_text(path: Path) -> str:
    """Read a file saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    try:
        with path.open("rb") as file:
            content = file.read(MAX_TEXT_MB * 2**20 + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
    except ValueError as error:
        raise InputError(f"{str(path)!r}: No file can have this name. Check the path.") from error
    if len(content) > MAX_TEXT_MB * 2**20:
        raise InputError(f"{path}: A text file may hold up to {MAX_TEXT_MB} MB. Split it.")
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding))
    if best.encoding.startswith("utf"):
        return str(best).removeprefix("\ufeff")
    from ftfy import fix_encoding

    text = fix_encoding(str(best))  # UTF-8 with a bad byte comes here too
    if len(_NO_LETTER.findall(text)) > MAX_BAD_BYTES or len(_ACCENTS_ALONE.findall(text)) > len(text) / 100:
        raise InputError(f"{path}: This is not readable text. Save it as UTF-8, then try again.")
    return text.removeprefix("\ufeff")


def read_toml(path: Path) -> dict[str, Any]:
    """Raise `ValueError` with the cause if it is not valid TOML."""
    import tomllib

    if _ABSURD_TOML.search(text := read_text(path)):
        raise ValueError("A key or a number is too long")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("Brackets are nested too deeply") from None


def as_seen(text: str) -> str:
    """Drop control characters and colour codes, and join accents to their letters."""
    return unicodedata.normalize("NFC", _UNSEEN.sub("", text))


def read_list(path: Path) -> list[str]:
    """Read the lines of a list that someone typed, without their bullets, numbers or times of day."""
    text = read_text(path)
    if "\0" in text or text.startswith(("{\\rtf", "%PDF")):
        raise InputError(f"{path}: This is not plain text. Save it as a .txt file, with one item on each line.")
    lines = [_MARKERS.sub("", line).strip("*_ \t") for line in as_seen(text).splitlines()]
    if not any(map(str.isalnum, "".join(lines))):
        raise InputError(f"{path}: This list is empty. Put one item on each line.")
    return [line for line in lines if any(map(str.isalnum, line))]


def read_terms(given: str) -> list[str]:
    """Read terms from the text itself, or from the file that it names: on lines, or between commas."""
    lines = read_list(Path(given)) if names_a_file(given) else [given]
    terms = (" ".join(term.split()).strip('"') for line in lines for term in re.split(r"[,;\t]", line))
    return list(dict.fromkeys(term for term in terms if any(map(str.isalnum, term))))


def names_a_file(given: str) -> bool:
    return os.path.isfile(given) or bool(re.fullmatch(r"(?i)[^,]*\.(?:txt|[ct]sv|md|list|xlsx|docx|rtf)", given))  # noqa: PTH113 (a long list is no error)


def parse_time(text: str) -> float:
    """Read "1:02:03", "12:30" (minutes and seconds), "90", "90s", "5m" or "1h5m" as seconds."""
    spelled = text.strip().lower()
    match = _ON_A_CLOCK.fullmatch(spelled) or _WITH_UNITS.fullmatch(spelled)
    # "1h30" means minutes to some, and seconds to others.
    if not spelled or not match or re.search(r"h ?[\d.]+$", spelled):
        raise SettingsError(f"{text!r} is not a time. Write it like 12:30, 1:02:03, 90s or 1h5m.")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds


def check_length(seconds: float) -> None:
    """The caller adds the file's name."""
    if seconds > MAX_TIME_S:
        raise InputError(f"Its times run to {clock(seconds)}, past the limit of {clock(MAX_TIME_S)}. Correct them.")


def clock(seconds: float) -> str:
    """Write seconds as "12:30", or "1:02:03" from an hour on."""
    minutes, second = divmod(max(0, int(seconds)), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"
