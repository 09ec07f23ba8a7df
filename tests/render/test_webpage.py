import re
import wave
from dataclasses import replace

import pytest

from meetsum.meeting import ChatMessage, Span, Turn, participants_of
from meetsum.minutes import Action, Decision, Frame, Item, Minutes, Topic
from meetsum.render.ranking import ranks_of
from meetsum.render.timeline import timeline_of
from meetsum.render.webpage import to_html

expect = pytest.importorskip("playwright.sync_api").expect

PHONE = {"width": 360, "height": 740}
HEARD = """(player) => new Promise((done) => {
  player.addEventListener("timeupdate", () => player.played.length && done(player.played.start(0)));
})"""


@pytest.fixture
def show(page, tmp_path):
    def write_and_open(minutes, source=None, fragment="", tab=page):
        path = tmp_path / "minutes.html"
        path.write_text(to_html(minutes, tmp_path, source), encoding="utf-8")
        tab.goto(path.as_uri() + fragment)

    return write_and_open


@pytest.fixture
def recording(tmp_path):
    with wave.open(str(tmp_path / "my call.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 200)
    return tmp_path / "my call.wav"


@pytest.fixture
def scored(minutes):
    """The last turn ranks highest, for its pitch and then its words."""
    low, high = {"text": 0.2, "pitch": 0.4, "focus": 0.1}, {"text": 0.7, "pitch": 0.99, "focus": 0.4}
    turns = [replace(turn, salience=0.25, salience_parts=low) for turn in minutes.turns[:-1]]
    turns.append(replace(minutes.turns[-1], salience=0.727, salience_parts=high))
    weights = {"text": 0.5, "pitch": 0.3, "focus": 0.2}
    return replace(minutes, duration=70, turns=tuple(turns), salience_weights=weights)


@pytest.fixture
def crowd():
    """Forty speakers and 3,000 turns in three hours."""
    turns = tuple(
        Turn(3.6 * n, 3.6 * n + 3, f"t{n}", f"Speaker {n % 40} of a long name", "Some words. " * (1 + n % 17))
        for n in range(3000)
    )
    decisions = (Decision(text="Go on.", evidence=("t2500",), status="deferred"),)
    return Minutes(title="All", duration=10_800, turns=turns, participants=participants_of(turns), decisions=decisions)


def lines_of(minutes, folder):
    return re.findall(r'class="words"[^>]*>(.*?)</span>', to_html(minutes, folder, None))


def test_markup_in_names_ids_and_speech_stays_text(minutes, show, page):
    text = "\"'></script></title><img src=x>{{ 7*7 }}{% raw %} 100%"
    turn = Turn(0, 1, text, text, text, original=text, salience=0.9, salience_parts={text: 1, "text": 0.8})
    item = Item(text=text, evidence=(text,))
    show(
        replace(
            minutes,
            title=text,
            language=text,
            notes=(text,),
            signals=(text,),
            turns=(turn,),
            participants=participants_of([turn]),
            chat=(ChatMessage("__proto__", text, 0.5, text),),
            headline=item,
            actions=(Action(text=text, evidence=(text,), owner=text, due=text),),
            topics=(Topic(title=text, start=0, end=1, points=(item,)),),
            links=(item, Item(text="javascript:go()", evidence=("missing",))),
            salience_weights={text: 0.5, "text": 0.5},
        )
    )
    page.locator(".headline").click()
    assert page.title() == page.inner_text("h1") == page.inner_text(".current p > span") == text
    assert page.get_attribute(".current", "id") == text
    assert text in page.inner_text(".why p") and text in page.inner_text(".sources")
    assert page.locator("img, a:not([href^='#'])").count() == 0


def test_only_a_recording_gets_a_player_and_only_by_its_relative_address(minutes, tmp_path):
    html = to_html(minutes, tmp_path / "out", tmp_path / "my call #1.mp4")
    assert '<video class="player" src="../my%20call%20%231.mp4"' in html
    assert tmp_path.name not in html
    assert 'class="player"' not in to_html(minutes, tmp_path, tmp_path / "call.vtt")


def test_a_redacted_result_never_names_its_source(minutes, tmp_path):
    html = to_html(replace(minutes, redacted=True), tmp_path, tmp_path / "okonkwo-1on1.mp4")
    assert "okonkwo" not in html and 'class="player"' not in html
    assert "Redacted minutes" in html


def test_the_cover_is_shown_once(minutes, tmp_path):
    covered = replace(minutes, frames=(Frame(1, "A slide", "Q292ZXI="),), cover=0)
    assert '<img src="data:image/jpeg;base64,Q292ZXI=" alt="A slide">' in to_html(covered, tmp_path, None)
    filmed = to_html(covered, tmp_path, tmp_path / "call.mp4")
    assert 'poster="data:image/jpeg;base64,Q292ZXI="' in filmed and "<img" not in filmed


def test_the_headline_is_never_repeated_right_below_itself(minutes, tmp_path):
    hello, held = Item(text="All met.", evidence=("f1",)), Item(text="It is held.", evidence=("t1",))
    decision = Decision(text="Hold it.", evidence=("t1",), status="agreed")
    minutes = replace(minutes, summary=(hello, held), decisions=(decision,))
    assert lines_of(replace(minutes, headline=hello), tmp_path)[:3] == ["All met.", "It is held.", "Hold it."]
    assert lines_of(replace(minutes, headline=decision, summary=()), tmp_path).count("Hold it.") == 1


def test_without_a_headline_the_summary_leads_with_what_was_decided(minutes, tmp_path):
    summary = (Item(text="All met.", evidence=("f1",)), Item(text="It is held.", evidence=("t1",)))
    assert lines_of(replace(minutes, summary=summary), tmp_path)[:2] == ["It is held.", "All met."]
    assert lines_of(replace(minutes, summary=summary, decisions=()), tmp_path)[:2] == ["All met.", "It is held."]


def test_only_high_turns_get_reasons_and_only_from_parts_that_stand_out(scored):
    ranks = ranks_of(scored)
    assert (ranks["t2"].place, ranks["t2"].reasons) == (1, "a higher voice than usual; many or distinctive words")
    assert (ranks["t1"].place, ranks["t1"].reasons) == (2, "")


def test_a_part_that_was_only_filled_in_is_no_reason(scored):
    turn = Turn(0, 1, "t", "Ana", "Hi.", salience=0.9, salience_parts={"text": 0.96, "pitch": 0.8, "focus": 0.9})
    rank = ranks_of(replace(scored, turns=(turn,)))["t"]
    assert rank.parts == (0.96, 0.8, None)
    assert "listeners" not in rank.reasons


def test_forty_speakers_share_nine_lanes(crowd):
    timeline = timeline_of(crowd)
    assert (len(timeline.speakers), timeline.speakers[-1].name) == (9, "32 others")
    assert [label for _, label in timeline.ticks] == ["0:00", "1:00:00", "2:00:00"]


def test_a_speakers_lane_covers_their_turns(scored):
    assert timeline_of(replace(scored, duration=100)).speakers[1].path == "M65.00 100v-100h4.00V100z"


@pytest.mark.parametrize("screen", [{"width": 1360, "height": 850}, PHONE], ids=["desktop", "phone"])
def test_clicking_a_line_shows_its_evidence_and_plays_that_moment(scored, recording, show, page, screen):
    page.set_viewport_size(screen)
    show(scored, recording)
    page.get_by_text("The release waits for a fix.").click()
    assert page.locator(".evidence").evaluate_all("all => all.map(turn => turn.id)") == ["t1", "t2"]
    assert page.locator(".player").evaluate(HEARD) == pytest.approx(65, abs=0.5)
    expect(page.locator("#t2")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("#t2 .why")).to_contain_text("Ranked 1 of 62 turns, for a higher voice than usual")
    page.get_by_role("button", name="0:01 Ana").click()
    expect(page.locator("#t1")).to_be_in_viewport(ratio=0.9)
    assert page.locator(".player").evaluate("player => player.currentTime") < 60


def test_playing_runs_past_what_is_left_out(scored, recording, show, page):
    show(replace(scored, left_out=(Span(66, 150),)), recording)
    page.get_by_text("The release waits for a fix.").click()
    stretches = """(player) => new Promise((done) => player.addEventListener("timeupdate", () => {
      if (player.played.length > 1) done([player.played.end(0), player.played.start(1)]);
    }))"""
    assert page.locator(".player").evaluate(stretches) == pytest.approx([66, 150], abs=1)


def test_the_keyboard_reaches_the_evidence_and_returns(scored, show, page):
    show(scored)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#t2")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".headline .cue")).to_be_focused()


def test_the_timeline_jumps_by_click_and_by_key(scored, show, page):
    show(scored)
    lane, slider = page.locator(".salience svg"), page.get_by_role("slider")
    lane.click(position={"x": lane.bounding_box()["width"] * 34.5 / 70, "y": 5})
    assert page.get_attribute(".current", "id") == "f30"
    for key, turn in (("ArrowRight", "f31"), ("PageUp", "t1"), ("ArrowLeft", "t1"), ("End", "t2")):
        slider.press(key)
        assert page.get_attribute(".current", "id") == turn
    assert slider.get_attribute("aria-valuetext").startswith("1:05 Zoë Ruiz: Yes.")
    page.locator("circle.agreed").click()
    assert page.get_attribute(".evidence", "id") == "t1"


def test_search_finds_speech_names_and_chat_and_a_match_opens_in_its_context(minutes, show, page):
    show(minutes)
    found, box = page.locator(".transcript li:visible"), page.get_by_role("searchbox")
    for query, status, ids in (
        ("(.*", "No matches", []),
        ("example.org", "1 match", ["c1"]),
        ("ROUNDING zoe i’ll", "1 match", ["t2"]),
    ):
        box.fill(query)
        assert found.evaluate_all("all => all.map(entry => entry.id)") == ids
        assert page.get_by_role("status").inner_text() == status
    marked = "[...CSS.highlights.get('found')].map(r => r.startContainer.data.slice(r.startOffset, r.endOffset))"
    assert page.evaluate(marked) == ["Zoë", "rounding", "I'll"]
    box.press("Enter")
    expect(page.locator("#f59")).to_be_in_viewport()
    box.click()
    assert found.count() == 1


def test_a_link_from_the_markdown_opens_at_its_turn(minutes, recording, show, page):
    page.set_viewport_size(PHONE)
    show(minutes, recording, "#t2")
    expect(page.locator("#t2")).to_be_in_viewport()
    expect(page.locator(".player")).to_have_js_property("currentTime", 65)


def test_a_moved_recording_is_explained(minutes, tmp_path, show, page):
    show(minutes, tmp_path / "gone.mp4")
    expect(page.get_by_text("The recording has been moved")).to_be_visible()
    assert all("ERR_FILE_NOT_FOUND" in fault for fault in page.faults)
    page.faults.clear()


def test_a_long_crowded_meeting_fits_a_phone_and_finds_late_evidence(crowd, show, page):
    page.set_viewport_size(PHONE)
    show(crowd)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.locator(".line p").bounding_box()["width"] > 200
    page.locator(".line").click()
    expect(page.locator("#t2500")).to_be_in_viewport(ratio=0.9)


def test_an_untimed_transcript_shows_no_times(scored, show, page):
    show(replace(scored, timed=False))
    page.locator(".headline").click()
    assert not re.search(r"\d:\d\d", page.inner_text("body"))
    expect(page.locator("#t2")).to_be_in_viewport()
    assert page.locator("#t2 > p").bounding_box()["width"] > 200


def test_an_empty_meeting_says_so(show, page):
    show(Minutes(title="Silence", duration=0, turns=()))
    page.get_by_role("searchbox").fill("anything")
    assert page.locator(".empty").all_inner_texts() == [
        "No decisions were recorded.",
        "No actions were recorded.",
        "Nothing was said.",
    ]


def test_right_to_left_speech_runs_right_to_left(minutes, show, page):
    turns = (Turn(0, 1, "t1", "Ana", "נדחה את ההשקה."),)
    show(replace(minutes, language="he", turns=turns, summary=(Item(text="ההשקה נדחתה.", evidence=("t1",)),)))
    for selector in (".headline p", "#t1 p"):
        expect(page.locator(selector)).to_have_css("direction", "rtl")


def test_print_holds_only_the_minutes(scored, show, page):
    show(scored)
    page.emulate_media(media="print", color_scheme="dark")
    text = page.inner_text("body")
    assert "Agreed" in text and "Due: by Thursday" in text
    assert "More talk" not in text and "Salience" not in text
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_without_script_a_time_is_a_link_to_its_turn(scored, show, browser):
    with browser.new_context(java_script_enabled=False, viewport=PHONE) as context:
        tab = context.new_page()
        show(scored, tab=tab)
        assert "For a higher voice than usual" in tab.inner_text("main")
        tab.locator(".headline .cue").click()
        assert 0 <= tab.locator("#t2").bounding_box()["y"] < PHONE["height"]


@pytest.mark.parametrize(("theme", "width"), [("light", 360), ("dark", 1360)])
def test_axe_finds_nothing_serious(scored, recording, show, page, axe, theme, width):
    page.emulate_media(color_scheme=theme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 850})
    show(replace(scored, turns=(scored.turns[0], *scored.turns[-6:])), recording)
    assert axe(page) == []
    page.locator(".headline").click()
    assert axe(page) == []
