"""Time the words of a window by where the decoder listened while it wrote them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import regex
from scipy.ndimage import median_filter

from meetsum.meeting import Word

STATE_S = 0.02
UNSPACED = ("zh", "ja", "th", "lo", "my", "yue")
_SPOKEN = regex.compile(r"[\p{L}\p{N}\p{M}\p{S}%]")
_OPENS = regex.compile(r"[\p{L}\p{N}\p{Ps}\p{Pi}]")
_OPENING_MARKS = regex.compile(r"""[ \p{Ps}\p{Pi}"'¿¡-]+""")


def token_starts(looks: Any, duration: float) -> np.ndarray:
    """Take the (tokens, heads, states) attention. Return when each token begins, in seconds."""
    looks = looks[..., : max(8, int(duration / STATE_S))].float()
    looks /= looks.sum(dim=-1, keepdim=True).clamp(min=1e-9)
    looks -= looks.mean(dim=0)
    looks /= looks.square().mean(dim=0).sqrt().clamp(min=1e-9)
    return best_path(median_filter(looks.mean(dim=1).cpu().numpy(), (1, 7), mode="mirror")) * STATE_S


def best_path(fit: np.ndarray) -> np.ndarray:
    """Warp time: go from corner to corner through the best cells, and return where each row is entered."""
    sums = np.cumsum(fit, axis=1, dtype=np.float64)
    total, columns = sums[0], np.arange(fit.shape[1])
    entries, is_diagonal = np.zeros(fit.shape, int), np.zeros(fit.shape, bool)
    for row in range(1, len(fit)):
        diagonal = np.concatenate([[-np.inf], total[:-1]])
        is_diagonal[row] = diagonal >= total
        entering = np.maximum(diagonal, total) - sums[row] + fit[row]
        best = np.maximum.accumulate(entering)
        entries[row] = np.maximum.accumulate(np.where(entering == best, columns, 0))
        total = best + sums[row]
    starts, column = np.zeros(len(fit), int), fit.shape[1] - 1
    for row in range(len(fit) - 1, 0, -1):
        starts[row] = entries[row, column]
        column = starts[row] - is_diagonal[row, starts[row]]
    return starts


def words_of(pieces: Sequence[str], starts: np.ndarray, logs: Sequence[float], language: str) -> list[Word]:
    """Take each token's text (none until a character is whole), start and log probability, and the end's start."""
    groups: list[list[int]] = []
    first, word = 0, ""
    for token, piece in ((token, piece) for token, piece in enumerate(pieces) if piece):
        may_open = piece[0] == " " or (language in UNSPACED and _OPENS.match(piece))
        if not groups or (may_open and not _OPENING_MARKS.fullmatch(word)):
            groups.append([first, token + 1, token + 1])
            word = ""
        # Punctuation takes up the pause after a word, so the word's time ends before it.
        groups[-1][1:] = [token + 1 if _SPOKEN.search(piece) else groups[-1][1], token + 1]
        first, word = token + 1, word + piece
    return [
        Word(
            float(starts[first]),
            float(starts[spoken]),
            "".join(pieces[first:last]),
            round(float(np.exp(logs[first:spoken]).mean()), 2),
        )
        for first, spoken, last in groups
    ]
