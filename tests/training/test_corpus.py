from training.corpus import read_corpus


def test_every_training_meeting_is_well_formed_and_has_topics():
    scripts = read_corpus()
    assert len(scripts) >= 150
    assert all(any(label.kind == "topic" for label in script.labels) for script in scripts)
