from dataclasses import replace

import pytest

from meetsum.errors import NotNow, SettingsError
from meetsum.hooks import hooks


@pytest.fixture
def root(tmp_path):
    return tmp_path / "share"


@pytest.fixture
def send(root):
    return hooks().deliver(destination=f"folder:{root}")


def test_the_minutes_and_frames_arrive_without_dead_links(send, letter, root):
    send(letter)
    [folder] = root.iterdir()
    assert folder.name.startswith("2026-03-10-Billing-release-")
    assert (folder / "minutes-frame-1.jpg").read_bytes() == b"picture"
    text = (folder / "minutes.md").read_text(encoding="utf-8")
    assert "- The release waits. (1:05)\n" in text and "minutes.html" not in text


def test_two_meetings_with_one_title_stay_apart_and_a_repeat_adds_nothing(send, letter, root):
    for name in ("a", "A", "a"):
        send(replace(letter, meeting=replace(letter.meeting, id=name)))
    assert len(list(root.iterdir())) == 2


def test_a_copy_that_was_cut_short_is_finished(send, letter, root):
    send(letter)
    [frame] = root.glob("*/*.jpg")
    frame.unlink()
    send(letter)
    assert list(root.glob("*/*.jpg")) == [frame]


def test_an_edited_file_stays_as_and_where_it_is(send, letter, root):
    send(letter)
    [edited] = root.glob("*/minutes.md")
    edited.write_bytes(b"mine")
    send(letter)
    assert edited.read_bytes() == b"mine"
    assert (root / f"{edited.parent.name}-2" / "minutes.md").read_bytes().startswith(b"# Billing")


@pytest.mark.parametrize("title", ["../../up", "/top", "C:\\x:y", "CON", "", "..", "a\0b\n\ud800", "会議" * 200])
def test_a_title_is_never_a_path(send, letter, root, title):
    send(replace(letter, minutes=replace(letter.minutes, title=title, date=None)))
    [path] = root.parent.glob("share/*/minutes.md")
    assert path.parent.name.replace("-", "").isalnum() and len(path.parent.name.encode()) < 110


def test_a_folder_that_went_away_is_tried_later(send, letter, root):
    root.write_bytes(b"")
    with pytest.raises(NotNow, match="not a folder"):
        send(letter)


def test_a_bad_folder_is_refused_before_any_meeting(letter):
    for destination in ("folder", "folder:", f"folder:{letter.files[0]}"):
        with pytest.raises(SettingsError, match="folder"):
            hooks().deliver(destination=destination)


def test_other_destinations_are_left_to_other_plugins():
    assert hooks().deliver(destination="pigeon") is None
