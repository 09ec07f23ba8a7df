import pytest

from meetsum.engines import adapter, table
from meetsum.errors import ModelError
from meetsum.meeting import Meeting, Turn
from meetsum.settings import Settings
from meetsum.writing import writers
from meetsum.writing.chat import ChatWriter
from meetsum.writing.reading import ReadingWriter
from meetsum.writing.server import ServerWriter
from meetsum.writing.tuned import TunedWriter
from meetsum.writing.writers import choose_writer, suited_to


def refuse(*_):
    raise ModelError("no network")


def test_a_server_comes_first_and_its_label_holds_no_secret(monkeypatch):
    monkeypatch.setenv("MEETSUM_WRITER_KEY", "secret")
    monkeypatch.setattr("httpx.Client", None)  # with the model named, nothing is asked yet
    chosen = [
        choose_writer(Settings(writer_url=f"http://localhost/{path}", writer="qwen3:8b")) for path in ("secret", "v1")
    ]
    (writer, label), (_, other) = chosen
    assert isinstance(writer, ServerWriter)
    assert label.startswith("qwen3:8b@server-")
    assert "secret" not in label and "localhost" not in label
    assert label != other


def test_a_folders_label_changes_with_its_weights_and_holds_no_path(tmp_path):
    writer, before = choose_writer(Settings(writer=str(tmp_path)))
    (tmp_path / "model.safetensors").write_bytes(b"new")
    assert isinstance(writer, ChatWriter)
    assert before.startswith(f"{tmp_path.name}@")
    assert choose_writer(Settings(writer=str(tmp_path)))[1] != before


@pytest.mark.parametrize(
    ("memory_gib", "named", "kind", "label"),
    [
        (0, None, TunedWriter, f"{table.WRITER.label}+writer-revision"),
        (7.8, None, TunedWriter, f"{table.WRITER.label}+writer-revision"),
        (11.7, None, ChatWriter, "Qwen/Qwen3-4B-Instruct-2507@main"),
        (23.6, None, ChatWriter, "Qwen/Qwen3-8B@main"),
        (79.1, None, ChatWriter, "Qwen/Qwen3-32B@main"),
        (79.1, "built-in", TunedWriter, f"{table.WRITER.label}+writer-revision"),
        (79.1, "some/model", ChatWriter, "some/model@main"),
    ],
)
def test_unless_one_is_named_the_gpus_memory_decides(monkeypatch, tmp_path, memory_gib, named, kind, label):
    for name, _ in writers.GPU_WRITERS:  # as if pulled
        (tmp_path / table.chat_model(name).name).mkdir()
    monkeypatch.setattr(writers, "_gpu_memory_gib", lambda: memory_gib)
    monkeypatch.setattr(adapter, "revision", lambda name: f"{name}-revision")
    writer, given = choose_writer(Settings(writer=named, models=tmp_path))
    assert (type(writer), given) == (kind, label)


def test_a_gpu_that_cannot_fetch_its_writer_takes_the_built_in_one(monkeypatch):
    monkeypatch.setattr(writers, "_gpu_memory_gib", lambda: 24)
    monkeypatch.setattr(writers.store, "fetch", refuse)
    assert isinstance(choose_writer(Settings())[0], TunedWriter)


@pytest.fixture
def suited(monkeypatch, tmp_path):
    """Choose for a meeting of so many words, on a machine that has the reader."""
    (tmp_path / table.PASSAGE_WRITER.name).mkdir()

    def choose(words=9000, language="en", gpu_gib=0, memory_gb=16, is_x86=True, **options):
        monkeypatch.setattr(writers, "_gpu_memory_gib", lambda: gpu_gib)
        monkeypatch.setattr(writers, "memory_gb", lambda: memory_gb)
        monkeypatch.setattr(writers, "is_x86", lambda: is_x86)
        settings = Settings(models=tmp_path, **options)
        turns = (Turn(0, 1, "t1", "Ana", "word " * words),)
        meeting = Meeting(title="T", duration=1, language=language, turns=turns)
        writer, label, notes = suited_to(meeting, *choose_writer(settings), settings)
        assert (table.PASSAGE_WRITER.label in label) == isinstance(writer, ReadingWriter)
        return type(writer), notes

    return choose


@pytest.mark.parametrize(
    ("case", "kind"),
    [
        ({}, ReadingWriter),
        ({"words": 2000}, ReadingWriter),
        ({"words": 1999}, TunedWriter),
        ({"language": "de"}, TunedWriter),
        ({"memory_gb": 8.5}, TunedWriter),
        ({"is_x86": False}, TunedWriter),
        ({"gpu_gib": 7.8}, TunedWriter),
        ({"gpu_gib": 23.6, "writer": "built-in"}, ReadingWriter),
        ({"preset": "fast"}, TunedWriter),
        ({"writer": "a/b"}, ChatWriter),
        ({"writer": "built-in-small", "gpu_gib": 23.6}, TunedWriter),
        ({"writer": "built-in-small", "preset": "best"}, TunedWriter),
        ({"preset": "best", "words": 50, "memory_gb": 8.5, "is_x86": False}, ReadingWriter),
        ({"preset": "best", "gpu_gib": 7.8}, TunedWriter),
        ({"preset": "best", "writer": "a/b"}, ChatWriter),
    ],
)
def test_a_long_meeting_goes_to_the_reader_where_it_runs_well_and_with_the_best_preset_any(suited, case, kind):
    assert suited(**case) == (kind, ())


def test_a_machine_that_cannot_fetch_the_reader_takes_the_smaller_writer_and_says_so(suited, monkeypatch):
    monkeypatch.setattr(writers.store, "fetch", refuse)
    assert suited() == (TunedWriter, (writers.NO_READER,))
