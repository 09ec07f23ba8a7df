from training.corpus import INVENTED, LABELS, UNSEEN, Label, Script, corpus_meeting, read_corpus
from training.recut import in_sentences


def test_every_training_meeting_is_well_formed_and_has_topics():
    scripts = read_corpus(INVENTED)
    assert len(scripts) >= 150
    assert all(any(label.kind == "topic" for label in script.labels) for script in scripts)


def test_the_unseen_meetings_are_well_formed_and_apart_from_the_training_ones():
    unseen = {script.name for script in read_corpus(UNSEEN)}
    assert unseen
    assert not unseen & {path.stem for path in INVENTED.glob("*.txt")}


def test_labels_of_real_meetings_cite_turns_of_the_train_split(data):
    scripts = read_corpus(LABELS)
    assert {script.kind for script in scripts} == {"ami", "icsi"}
    assert {corpus_meeting(script.name)["split"] for script in scripts} == {"train"}


def test_a_label_follows_its_words_into_sentences():
    turns = [("Ana", "Hello. The roof leaks."), ("Bo", "Oh dear. I'll ring a builder. Next?")]
    cut = in_sentences(Script("roof", turns, [Label("action", (1, 0), "Ring a builder about the roof.")]))
    assert [cut.turns[turn][1] for turn in cut.labels[0].turns] == ["I'll ring a builder.", "The roof leaks."]
