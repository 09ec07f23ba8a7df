import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from meetsum.errors import NotNow, OutputError
from meetsum.jobs import Job, Queue, worker

HOLD = """
import dataclasses, pathlib, sys
from meetsum.jobs import Queue
queue = Queue(pathlib.Path(sys.argv[1]))
queue.claim()
queue.update(dataclasses.replace(queue.claim(), state="sending"))
print(flush=True)
sys.stdin.read()
"""


def test_a_key_is_queued_once_and_not_taken_before_its_time(tmp_path):
    queue = Queue(tmp_path)
    assert queue.add([Job("late", "k", not_before=time.time() + 99), Job("a", "k", {"n": 1}), Job("a", "k")]) == 2
    assert queue.claim() == Job("a", "k", {"n": 1}, "running", attempts=1)
    assert queue.claim() is None


def test_a_live_worker_keeps_its_jobs_and_a_killed_one_frees_all_but_the_one_it_was_sending(tmp_path):
    queue = Queue(tmp_path)
    queue.add([Job("work", "k"), Job("letter", "k")])
    with subprocess.Popen([sys.executable, "-c", HOLD, tmp_path], stdin=-1, stdout=-1) as other:
        assert other.stdout.readline()
        assert queue.claim() is None
        other.kill()
    assert (queue.claim().key, queue.claim(), queue.get("letter").state) == ("work", None, "uncertain")


def test_workers_that_share_a_queue_take_each_job_once(tmp_path):
    Queue(tmp_path).add(Job(str(number), "k") for number in range(40))
    queues = [Queue(tmp_path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        taken = pool.map(lambda queue: [int(job.key) for job in iter(queue.claim, None)], queues)
    assert sorted(number for numbers in taken for number in numbers) == list(range(40))


def test_a_worker_whose_lease_ended_cannot_settle_the_job(tmp_path):
    first, second = Queue(tmp_path), Queue(tmp_path)
    first.add([Job("a", "k")])
    job = first.claim()
    first.close()
    assert second.claim().attempts == 2
    assert not first.settle(replace(job, state="failed"))
    assert second.get("a").state == "running"


def test_erasing_leaves_no_byte_of_a_job_or_of_those_that_belong_to_it(tmp_path):
    queue = Queue(tmp_path)
    queue.add(Job(f"{n}{tail}", "k", {"title": f"secret-{n}-" * n}) for n in range(1, 300) for tail in ("", "/mail"))
    queue.erase([str(n) for n in range(1, 300, 2)])
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert [n for n in range(1, 300) if f"secret-{n}-".encode() in stored] == list(range(2, 300, 2))
    assert queue.add([Job("1", "k")]) == 0


def test_a_job_backs_off_and_is_given_up_only_after_many_days_and_attempts(tmp_path):
    def busy(_):
        raise NotNow("Busy.")

    queue = Queue(tmp_path)
    queue.add([Job("new", "k"), Job("old", "k", queued_at=0), Job("spent", "k", queued_at=0)])
    new, old, spent = (worker.run(queue, replace(queue.claim(), attempts=n), busy) for n in (500, 2, 11))
    assert (new.state, old.state, spent.state) == ("waiting", "waiting", "failed")
    assert new.not_before - old.not_before == pytest.approx(3600 - 10, abs=4)


@pytest.mark.skipif(os.name == "nt", reason="no modes")
def test_the_queue_is_private(tmp_path):
    Queue(tmp_path / "q")
    assert [path.stat().st_mode & 0o777 for path in (tmp_path / "q", tmp_path / "q/queue.sqlite")] == [0o700, 0o600]


def test_a_damaged_queue_is_named(tmp_path):
    (tmp_path / "queue.sqlite").write_bytes(b"no database" * 99)
    with pytest.raises(OutputError, match=r"queue\.sqlite: the queue cannot be used"):
        Queue(tmp_path)
