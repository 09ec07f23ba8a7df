import os

import pytest

import meetsum
from meetsum import cache
from meetsum.meeting import Speech
from meetsum.pipeline.job import Job
from meetsum.progress import ignore
from tests.standins.archive import vtt


def unreachable():
    raise AssertionError("computed again")


def test_a_result_comes_back_as_it_was():
    speech = [Speech(0.5, 2.0, "Speaker 1")]
    cache.remembered(("a", 1), list[Speech], lambda: speech)
    assert cache.remembered(("a", 1), list[Speech], unreachable) == speech
    assert cache.remembered(("a", 2), list[Speech], list) == []


def test_an_entry_cannot_be_read_without_what_it_was_made_from():
    cache.remembered("a", str, lambda: "the merger")
    cache.remembered("b", str, lambda: "the weather")
    first, second = cache.entries()
    assert b"the " not in first.read_bytes() + second.read_bytes()
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1]), second.write_bytes(contents[0])
    assert cache.remembered("a", str, lambda: "unreadable") == "unreadable"


def test_omitting_deletes_what_was_kept_of_that_meeting_alone(tmp_path):
    def entries_after(seed, **options):
        (tmp_path / "call.vtt").write_text(vtt(seed), encoding="utf-8")
        meetsum.summarize(tmp_path / "call.vtt", meetsum.Settings(**options))
        return set(cache.entries())

    other = entries_after(1)
    whole = entries_after(2) - other
    left = entries_after(2, omit=(meetsum.Span(10, 19),))
    assert whole and other < left and not whole & left
    assert entries_after(2, omit=(meetsum.Span(10, 19),)) == left


def test_without_the_cache_a_job_still_computes_once_for_each_recording(tmp_path):
    job = Job(meetsum.Settings(cache=False), ignore)
    assert [job.cached(job.key(tmp_path / name), int, lambda n=n: n) for n, name in enumerate("aba")] == [0, 1, 0]


def test_a_damaged_entry_is_computed_again():
    cache.remembered("a", int, lambda: 1)
    cache.entries()[0].write_bytes(b"{")
    assert cache.remembered("a", int, lambda: 2) == 2


def test_what_was_used_longest_ago_goes_first(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 300)
    cache.remembered("old", str, lambda: "x" * 100)
    os.utime(cache.entries()[0], (1, 1))
    for key in ("new", "newer"):
        cache.remembered(key, str, lambda: "x" * 100)
    assert cache.remembered("new", str, unreachable)
    assert cache.remembered("old", str, lambda: "gone") == "gone"


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps a user's folders private by other means")
def test_it_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("MEETSUM_CACHE", str(tmp_path / "new"))
    cache.remembered("a", int, lambda: 1)
    assert [path.stat().st_mode & 0o777 for path in (cache.folder(), *cache.entries())] == [0o700, 0o600]


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MEETSUM_CACHE", str(tmp_path / "file" / "cache"))
    assert cache.remembered("a", int, lambda: 1) == 1


def test_clearing_spares_other_files():
    cache.remembered("a", int, lambda: 1)
    (cache.folder() / "mine.json").touch()
    assert cache.clear() == 1
    assert [path.name for path in cache.folder().iterdir()] == ["mine.json"]


def test_clearing_overwrites_results_indexes_journals_and_half_written_files(tmp_path):
    from meetsum.search.archive import index_files

    cache.remembered("a", str, lambda: "secret" * 400_000)
    index = index_files(tmp_path)[-1]
    for path in (index, index.with_name(f"{index.name}-journal"), index.with_name(f"tmp1{cache.SUFFIX}")):
        path.write_bytes(b"secret")
    sizes = {tmp_path / path.name: path.stat().st_size for path in cache.folder().iterdir()}
    for second_name in sizes:  # through which the same blocks can still be read
        second_name.hardlink_to(cache.folder() / second_name.name)
    assert cache.clear() == 3
    assert list(cache.folder().iterdir()) == []
    assert all(path.read_bytes() == bytes(size) for path, size in sizes.items())


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege there")
def test_clearing_does_not_overwrite_what_a_link_points_to(tmp_path):
    (tmp_path / "mine").write_bytes(b"mine")
    (cache.folder() / f"link{cache.SUFFIX}").symlink_to(tmp_path / "mine")
    assert (cache.clear(), cache.entries(), (tmp_path / "mine").read_bytes()) == (1, [], b"mine")


def test_the_plain_entries_of_an_earlier_version_go_at_the_first_use():
    (plain := cache.folder() / f"{'5e' * 32}{cache.SUFFIX}").write_bytes(b'"the merger"')
    (index := cache.folder() / f"search-{'5e' * 32}{cache.SUFFIX}").touch()
    for key in "ab":
        cache.remembered(key, int, lambda: 1)
    assert (plain.exists(), index.exists(), cache.remembered("a", int, unreachable)) == (False, True, 1)


def test_omitting_deletes_what_was_kept_even_without_the_cache(tmp_path):
    (tmp_path / "call.vtt").write_text(vtt(1), encoding="utf-8")
    meetsum.summarize(tmp_path / "call.vtt")
    assert cache.entries()
    meetsum.summarize(tmp_path / "call.vtt", meetsum.Settings(omit=(meetsum.Span(10, 19),), cache=False))
    assert not cache.entries()
