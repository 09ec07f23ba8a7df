import base64
import datetime
import os

import pytest

from meetsum.meeting import Turn, participants_of
from meetsum.minutes import Action, Frame, Item, Minutes
from meetsum.remote import Letter, RemoteMeeting
from meetsum.render import save_minutes


@pytest.fixture(autouse=True)
def no_real_destination(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("SMTP_", "SLACK_", "TEAMS_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def letter(tmp_path):
    turns = (Turn(65, 69, "t1", "Zoë", "Words of the transcript."),)
    minutes = Minutes(
        title="Billing release",
        date=datetime.date(2026, 3, 10),
        duration=600,
        participants=participants_of(turns),
        turns=turns,
        summary=(Item(text="The release waits.", evidence=("t1",)),),
        actions=(Action(text="Fix the rounding.", evidence=("t1",), owner="Zoë"),),
        frames=(Frame(3, "A slide", base64.b64encode(b"picture").decode()),),
        cover=0,
    )
    return Letter(
        minutes=minutes,
        meeting=RemoteMeeting(platform="zoom", id="/a//b==", user="u"),
        files=tuple(path for path in save_minutes(minutes, tmp_path / "made") if path.suffix in (".md", ".jpg")),
        recipients=("ana@example.org",),
        is_draft=True,
    )
