import socket

import pytest

from meetsum.engines import store
from meetsum.engines.table import SEGMENTATION


@pytest.fixture
def offline(monkeypatch):
    store.fetch(SEGMENTATION, None)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was opened"))


def test_a_model_that_is_here_causes_no_request(offline):
    assert (store.fetch(SEGMENTATION, None) / SEGMENTATION.files[0]).is_file()


def test_a_pulled_folder_is_whole_and_comes_first(offline, tmp_path):
    pulled = store.pull(SEGMENTATION, tmp_path)
    assert list(tmp_path.iterdir()) == [pulled]
    assert (pulled / SEGMENTATION.files[0]).stat().st_size > 1e6
    assert store.fetch(SEGMENTATION, tmp_path) == pulled
