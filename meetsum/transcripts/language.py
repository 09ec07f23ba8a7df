"""The language of a transcript."""

from collections.abc import Sequence

from meetsum.meeting import Turn

SAMPLED_TURNS = 200
MIN_LEAD = 30.0  # in log probability, about five words' worth; a wrong "not English" costs the user written minutes


def language_of(turns: Sequence[Turn]) -> str:
    """Return an ISO 639-1 code. Short or doubtful text counts as English."""
    import py3langid

    sample = " ".join(turn.text[:200] for turn in turns[:: 1 + len(turns) // SAMPLED_TURNS])
    scores = {code: score for code, score in py3langid.rank(sample) if len(code) == 2}
    best = max(scores, key=lambda code: scores[code])
    return best if scores[best] - scores["en"] >= MIN_LEAD else "en"
