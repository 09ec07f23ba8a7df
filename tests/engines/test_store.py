import socket
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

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


def test_runs_that_need_one_model_download_it_once_and_clear_a_killed_download(monkeypatch, tmp_path):
    monkeypatch.setattr(store, "default_folder", lambda: tmp_path)
    killed = tmp_path / f".fetching-{SEGMENTATION.name}-{SEGMENTATION.revision[:12]}.abc"
    killed.mkdir()
    download = Mock(wraps=store._download)
    monkeypatch.setattr(store, "_download", download)
    with ThreadPoolExecutor(3) as pool:
        (place,) = set(pool.map(store.fetch, [SEGMENTATION] * 3, [None] * 3))
    assert (place / SEGMENTATION.files[0]).is_file()
    assert download.call_count == 1
    assert not killed.exists()
