import shutil
from fractions import Fraction
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real meetings in ../shared/data are absent")
    return folder


@pytest.fixture(scope="session")
def sample():
    return ROOT / "sample_meetings"


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MEETSUM_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("MEETSUM_PEOPLE", str(tmp_path_factory.mktemp("data") / "people"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.null.Keyring")  # never the developer's own
    monkeypatch.delenv("MEETSUM_PASSPHRASE", raising=False)


@pytest.fixture(scope="session")
def sample_sound(sample):
    """The sample meeting's first 45 seconds, in which all three speak: (2, samples) at 16 kHz."""
    import numpy as np

    from meetsum.media import audio_blocks

    return np.concatenate(list(audio_blocks(sample / "library.m4a")), axis=1)[:, : 45 * 16_000]


@pytest.fixture(scope="session")
def encode():
    """Write each (channels, samples) array at 16 kHz as an audio stream of one file."""
    import av
    import numpy as np

    def write(path, *sounds, codec="pcm_s16le", rate=16_000, picture=False, skip=None, options=None):
        with av.open(str(path), "w", options=options) as file:
            layouts = [{1: "mono", 2: "stereo", 6: "5.1"}.get(len(sound), f"{len(sound)} channels") for sound in sounds]
            streams = [file.add_stream(codec, rate=rate, layout=layout) for layout in layouts]
            if picture:
                video = file.add_stream("mpeg4", rate=1, width=64, height=48)
                for _ in range(3):
                    file.mux(video.encode(av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8))))
                file.mux(video.encode())
            for stream, sound, layout in zip(streams, sounds, layouts, strict=True):
                for first in range(0, sound.shape[1], 1600):
                    if skip and skip.start <= first / 16_000 < skip.end:
                        continue
                    packed = np.ascontiguousarray(sound[:, first : first + 1600].T, np.float32).reshape(1, -1)
                    frame = av.AudioFrame.from_ndarray(packed, "flt", layout)
                    frame.sample_rate, frame.pts, frame.time_base = 16_000, first, Fraction(1, 16_000)
                    file.mux(stream.encode(frame))
                file.mux(stream.encode())
        return path

    return write


@pytest.fixture(scope="session")
def see():
    from meetsum.media import Video
    from meetsum.sight import STEP_S
    from meetsum.vision import watch

    return lambda path, **options: watch(Video(path, STEP_S).pictures(), None, **options)


@pytest.fixture(scope="session")
def in_turn():
    """Let people speak one after the other."""
    from meetsum.meeting import Speech

    return lambda names, seconds=3: [Speech(n * seconds, (n + 1) * seconds - 0.2, who) for n, who in enumerate(names)]


@pytest.fixture(scope="module")  # no wider: while Playwright is open, asyncio.run cannot start
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        program = shutil.which("chromium") or driver.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("no chromium on PATH; `playwright install chromium` fetches one")
        with driver.chromium.launch(executable_path=program) as chromium:
            yield chromium


@pytest.fixture
def page(browser):
    """A desktop-sized tab. An error or an outside request fails the test, unless it is taken out of `page.faults`."""
    faults = []

    def is_outside(url):
        address = urlsplit(url)
        return address.scheme not in ("file", "data", "blob") and address.hostname not in (
            "127.0.0.1",
            "localhost",
            "::1",
        )

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    with browser.new_context(viewport={"width": 1360, "height": 850}) as context:
        context.route(is_outside, refuse)
        context.on("console", lambda message: message.type == "error" and faults.append(f"console: {message.text}"))
        context.on("weberror", lambda failure: faults.append(f"page error: {failure.error}"))
        tab = context.new_page()
        tab.faults = faults
        yield tab
    assert faults == []


@pytest.fixture(scope="session")
def axe():
    """List a page's serious and critical accessibility findings, a line each."""
    checker = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    return lambda page: [
        f"{finding['id']}: {node['html'][:160]}: {node.get('failureSummary')}"
        for finding in checker.run(page).response["violations"]
        if finding["impact"] in ("serious", "critical")
        for node in finding["nodes"]
    ]


@pytest.fixture(params=["this processor", "without bfloat16", "without integers"])
def arithmetic(request, monkeypatch):
    """The last is how a GPU and an Arm processor compute."""
    if request.param != "this processor":
        monkeypatch.setattr("meetsum.engines.device.has_bfloat16", lambda: False)
    if request.param == "without integers":
        monkeypatch.setattr("meetsum.engines.linear.has_integers", lambda: False)
