import pytest

from meetsum.engines import adapter, table
from meetsum.errors import ModelError
from meetsum.settings import Settings
from meetsum.writing import writers
from meetsum.writing.chat import ChatWriter
from meetsum.writing.reading import ReadingWriter
from meetsum.writing.server import ServerWriter
from meetsum.writing.tuned import TunedWriter
from meetsum.writing.writers import choose_writer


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
    def refuse(*_):
        raise ModelError("no network")

    monkeypatch.setattr(writers, "_gpu_memory_gib", lambda: 24)
    monkeypatch.setattr(writers.store, "fetch", refuse)
    assert isinstance(choose_writer(Settings())[0], TunedWriter)


@pytest.mark.parametrize(
    ("memory_gib", "named", "kind"),
    [(0, None, ReadingWriter), (7.8, None, TunedWriter), (23.6, "built-in", ReadingWriter), (0, "a/b", ChatWriter)],
)
def test_the_best_preset_reads_passages_where_the_model_fits(monkeypatch, memory_gib, named, kind):
    monkeypatch.setattr(writers, "_gpu_memory_gib", lambda: memory_gib)
    writer, label = choose_writer(Settings(preset="best", writer=named))
    assert type(writer) is kind
    assert (table.PASSAGE_WRITER.label in label) == (kind is ReadingWriter)
