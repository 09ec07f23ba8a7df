import shutil
import wave
from dataclasses import replace

import pytest

from meetsum.meeting import Turn
from meetsum.minutes import Item
from meetsum.render import save_minutes
from meetsum.render.webpage import to_html

IN_VIEW = "const box = arguments[0].getBoundingClientRect(); return box.top >= 0 && box.bottom <= innerHeight"


@pytest.fixture
def browser(monkeypatch):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("chromium and chromedriver are not on PATH")
    monkeypatch.setenv("SE_OFFLINE", "true")
    monkeypatch.setenv("SE_AVOID_STATS", "true")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in (
        "headless",
        "no-sandbox",
        "disable-dev-shm-usage",
        "mute-audio",
        "host-resolver-rules=MAP * ~NOTFOUND",
    ):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


def test_what_people_say_stays_text(minutes, tmp_path):
    text = "\"'><img src=x>"
    links = (Item(text=text, evidence=(text,)), Item(text="javascript:go()", evidence=("missing",)))
    turns = (Turn(0, 1, text, text, text, original=text),)
    page = to_html(replace(minutes, title=text, language=text, notes=(text,), turns=turns, links=links), tmp_path, None)
    assert "<img" not in page
    assert 'href="javascript' not in page


def test_only_a_recording_gets_a_player_and_only_by_its_relative_address(minutes, tmp_path):
    page = to_html(minutes, tmp_path / "out", tmp_path / "my call #1.mp4")
    assert '<video class="player" src="../my%20call%20%231.mp4"' in page
    assert tmp_path.name not in page
    assert 'class="player"' not in to_html(minutes, tmp_path, tmp_path / "call.vtt")


def test_clicking_a_time_shows_its_evidence_and_plays_that_moment(minutes, tmp_path, browser):
    from selenium.webdriver.support.wait import WebDriverWait

    with wave.open(str(tmp_path / "my call.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 200)
    page = save_minutes(minutes, tmp_path / "out", tmp_path / "my call.wav")[2]
    for width in (1300, 500):
        browser.set_window_size(width, 800)
        browser.get(page.as_uri())
        cue, player = (browser.find_element("css selector", selector) for selector in ("main .cue", ".player"))
        cue.click()
        evidence = browser.find_elements("css selector", ".evidence")
        assert [turn.get_attribute("id") for turn in evidence] == ["t1", "t2"]
        assert browser.execute_script(IN_VIEW, evidence[1])
        WebDriverWait(player, 30).until(lambda player: player.get_property("currentTime") > 65)
        assert browser.execute_script("return arguments[0].played.start(0)", player) == pytest.approx(65, abs=0.5)
    browser.find_element("css selector", "button").click()
    assert browser.execute_script(IN_VIEW, cue)
    assert browser.get_log("browser") == []
