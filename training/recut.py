"""Cut a labelled meeting's turns into sentences, as captions and some recognisers do."""

from dataclasses import replace

from meetsum.writing.wording import content, sentences
from training.corpus import LINKS, Label, Script


def in_sentences(script: Script) -> Script:
    """Each label keeps the sentences that hold its words. Links between labels keep only their own anchor."""
    turns: list[tuple[str, str]] = []
    pieces: list[range] = []
    for speaker, text in script.turns:
        cut = sentences(text)
        pieces.append(range(len(turns), len(turns) + len(cut)))
        turns += [(speaker, sentence) for sentence in cut]
    stems = [content(text) for _, text in turns]

    def moved(label: Label) -> Label:
        own = pieces[label.turns[0]]
        wanted = content(f"{label.text} {label.due or ''}")
        anchor = max(own, key=lambda at: (len(stems[at] & wanted), len(turns[at][1])))
        cited = [own[0] if label.kind in ("topic", "opening") else anchor]
        others = [] if label.kind in LINKS else [at for turn in label.turns for at in pieces[turn]]
        while others and (wanted := wanted - stems[cited[-1]]):
            best = max(others, key=lambda at: len(stems[at] & wanted))
            if not stems[best] & wanted:
                break
            cited.append(best)
        return replace(label, turns=tuple(cited))

    return replace(script, turns=turns, labels=[moved(label) for label in script.labels])
