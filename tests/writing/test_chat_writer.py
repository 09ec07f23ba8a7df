import pytest

from meetsum.errors import ModelError
from meetsum.progress import ignore
from meetsum.writing.chat import ChatWriter
from meetsum.writing.requests import Question, Request, Said

EXCERPT = (Said(3, "Person2", "Can you ring the plumber?"), Said(4, "Person1", "Sure, I'll do it tomorrow.", True))


@pytest.fixture(scope="module")
def writer():
    return ChatWriter("HuggingFaceTB/SmolLM2-360M-Instruct", None)


def test_a_real_model_writes_an_action(writer):
    progress = []
    (answer,) = writer.write([Request("action", EXCERPT)], lambda *done: progress.append(done))
    assert "plumber" in answer.entries[0].text
    assert answer.entries[0].owner == "Person1"
    assert 0 < answer.confidence < 1
    assert progress == [(1, 1)]


def test_a_real_model_judges_and_translates(writer):
    (yes,) = writer.judge([Question("supports", EXCERPT, "Ring the plumber.")])
    assert 0 < yes < 1
    (line,) = writer.translate(["Good morning."], "fr")
    assert line and "{" not in line


def test_nothing_is_loaded_until_something_is_asked(tmp_path):
    writer = ChatWriter(str(tmp_path), None)
    assert writer.write([], ignore) == writer.judge([]) == writer.translate([], "fr") == []
    with pytest.raises(ModelError, match=f"{tmp_path.name}: cannot load it"):
        writer.write([Request("action", EXCERPT)], ignore)


@pytest.mark.parametrize("name", ["llama3:8b", "./missing", "../missing/model"])
def test_a_name_that_is_no_folder_or_repository_is_refused_at_once(name):
    with pytest.raises(ModelError, match="not a folder"):
        ChatWriter(name, None)
