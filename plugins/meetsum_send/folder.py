"""Copy minutes into a folder that others may write to as well."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from meetsum.plugin import Letter, NotNow, OutputError, SettingsError, check_folder, write_files

MAX_TITLE_BYTES = 80

_EVIDENCE_LINK = re.compile(rb"\[([\d:]+)\]\(minutes\.html#[^)\s]*\)| \[source\]\(minutes\.html#[^)\s]*\)")


def sender(path: str) -> Callable[[Letter], None]:
    if not path:
        raise SettingsError("The destination names no folder. Write it like folder:/srv/minutes.")
    root = Path(path).expanduser().absolute()
    try:
        check_folder(root, names=())
    except OutputError as error:
        raise SettingsError(str(error)) from error
    return partial(_copy, root)


def _copy(root: Path, letter: Letter) -> None:
    contents = {path.name: _content(path) for path in letter.files}
    name = _name(letter)
    folders = (root / (f"{name}-{number}" if number > 1 else name) for number in count(1))
    try:
        write_files(next(folder for folder in folders if _has_room(folder, contents)), contents, ())
    except (OSError, OutputError) as error:  # a share may come back, and copying twice does no harm
        raise NotNow(str(error)) from error


def _content(path: Path) -> bytes:
    if path.suffix != ".md":
        return path.read_bytes()
    # minutes.html holds the transcript and stays behind, so a link to it becomes its bare time.
    return _EVIDENCE_LINK.sub(lambda link: b"(%s)" % link[1] if link[1] else b"", path.read_bytes())


def _name(letter: Letter) -> str:
    minutes, meeting = letter.minutes, letter.meeting
    date = minutes.date or (meeting.start.date() if meeting.start else "")
    title = "-".join(re.findall(r"\w+", minutes.title)).encode()[:MAX_TITLE_BYTES].decode(errors="ignore")
    mark = hashlib.sha256(f"{meeting.platform} {meeting.id}".encode()).hexdigest()[:10]
    return "-".join(filter(None, (str(date), title.rstrip("-"), mark)))


def _has_room(folder: Path, contents: dict[str, bytes]) -> bool:
    """True if each file is absent or already the same, as after a copy that was cut short."""
    if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
        return False
    taken = (path for name in contents if os.path.lexists(path := folder / name))
    return all(path.is_file() and not path.is_symlink() and path.read_bytes() == contents[path.name] for path in taken)
