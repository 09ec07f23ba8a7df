"""What the layouts without end times share: telling notices from speech, and guessing where a turn ends."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from meetsum.plugin import Turn, paced, turns_of

CLOCK = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?"
MAX_NOTICE = 120
FASTEST = 0.7  # the time that words take, as a share of the usual

TRANSCRIPTION = re.compile(
    r"tran?s[ck]ri|přepis|prepis|átira|litteroi|döküm|chép lời|транскри|расшифров|μεταγραφ|תמלול|النسخ"
    r"|文字起こし|トランスクリプ|转录|听录|轉錄|謄寫|전사|기록",
    re.IGNORECASE,
)

Entry = tuple[float, str | None, str]  # start, speaker, words


def is_fragment(line: str) -> bool:
    """Teams ends what people say with a full stop, and its own short lines without."""
    return len(line) <= MAX_NOTICE and not line.endswith(tuple('.,!?…。！？؟।"”'))


def is_notice(line: str) -> bool:
    return is_fragment(line) and bool(TRANSCRIPTION.search(line))


def turns_from(entries: Sequence[Entry]) -> tuple[Turn, ...]:
    """End a turn where the next begins, if its words could take that long. People do talk over one another."""
    starts = sorted(start for start, _, _ in entries)
    cues = []
    for start, speaker, words in entries:
        following = bisect_right(starts, start)
        cues += paced([(speaker, words)], start, starts[following] - start if following < len(starts) else 0, FASTEST)
    return turns_of(cues)
