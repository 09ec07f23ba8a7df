import base64
import re
from dataclasses import replace
from email import message_from_bytes, policy

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from meetsum.errors import ServiceError, SettingsError
from meetsum.minutes import Frame, Item, Minutes
from meetsum.remote import Letter, RemoteMeeting
from meetsum.render.mail import letter_mail

HEADERS = {"From", "To", "Subject", "Date", "Message-ID", "Auto-Submitted", "MIME-Version", "Content-Type"}


def received(minutes, recipients=("ana@example.org",), is_draft=False, sender="minutes@example.org"):
    meeting = RemoteMeeting(platform="zoom", id="1", user="u")
    letter = Letter(minutes=minutes, meeting=meeting, files=(), recipients=recipients, is_draft=is_draft)
    wire = letter_mail(letter, sender).as_bytes()
    assert wire.isascii()
    return message_from_bytes(wire, policy=policy.default)


def body(mail, kind):
    return mail.get_body(kind).get_content()


@pytest.mark.parametrize("kind", ["plain", "html"])
def test_both_bodies_hold_the_minutes_without_transcript_or_links(minutes, kind):
    text = body(received(minutes), kind)
    assert "Zoë Ruiz: Fix the rounding. Due: by Thursday (12 March 2026). (1:05)" in text
    assert all(words in text for words in ("The recording is cut short.", "It affects yen.", "example.org/a_b"))
    assert not any(words in text for words in ("More talk", "minutes.html", "href", "Draft"))


def test_a_draft_says_so_in_its_subject_and_first_line(minutes):
    mail = received(minutes, is_draft=True)
    assert mail["Subject"] == "Draft minutes: Billing release"
    assert body(mail, "plain").startswith("Draft: ") and body(mail, "html").startswith("<p>Draft: ")
    assert received(minutes)["Subject"] == "Minutes: Billing release"


def test_a_meeting_without_times_shows_none(minutes):
    assert "- Totals are wrong." in body(received(replace(minutes, timed=False)), "plain").splitlines()


def test_a_frame_travels_inline_once(minutes):
    frames = (Frame(3, 'A "slide"', base64.b64encode(b"picture").decode()),)
    mail = received(replace(minutes, frames=frames, cover=0, topics=(replace(minutes.topics[0], frame=0),)))
    [image] = [part for part in mail.walk() if part.get_content_maintype() == "image"]
    assert (image.get_content(), image.get_content_disposition()) == (b"picture", "inline")
    assert body(mail, "html").count(f'src="cid:{image["Content-ID"][1:-1]}" alt="A &quot;slide&quot;"') == 2


@given(st.text())
@example("Plan\r\nBcc: eve@example.org")
@example("=?utf-8?q?Plan=0D=0ABcc:_eve@example.org?=")
@example('<a href="https://example.org">Plan</a>\u2028\ud800' * 50)
def test_meeting_text_becomes_neither_header_nor_markup(text):
    mail = received(Minutes(title=text, duration=1, turns=(), summary=(Item(text=text, evidence=()),)))
    assert set(mail) == HEADERS and mail["To"] == "ana@example.org"
    assert set(re.findall(r"</?(\w*)", body(mail, "html"))) == {"h1", "h2", "p", "ul", "li"}


def test_each_recipient_is_named_once_and_the_sender_may_have_a_name(minutes):
    mail = received(minutes, ("a@example.org", "o'b+x@example.org", "a@example.org"), sender="Büro <m@example.org>")
    assert (mail["To"], mail["From"]) == ("a@example.org, o'b+x@example.org", "Büro <m@example.org>")


@pytest.mark.parametrize("address", ["", "Ana", "a@", "a@x.org, e@x.org", "a@x.org\nBcc: e@x.org", "é@x.org"])
def test_what_is_not_one_address_is_refused(minutes, address):
    with pytest.raises(ServiceError, match="not one e-mail address"):
        received(minutes, (address,))


def test_mail_needs_a_recipient_and_a_sender(minutes):
    with pytest.raises(ServiceError, match="no e-mail address"):
        received(minutes, ())
    with pytest.raises(SettingsError, match="cannot send mail"):
        received(minutes, sender="minutes")
