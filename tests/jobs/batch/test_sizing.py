import pytest

from meetsum.jobs.batch.sizing import Hardware
from meetsum.jobs.batch.workers import Machine, Stalled, Worker
from meetsum.settings import Settings
from tests.standins import archive


@pytest.mark.parametrize(
    ("hardware", "costs", "asked", "shape"),
    [
        (Hardware(16, 128), [10] * 100, None, (16, 1)),
        (Hardware(16, 19), [10] * 100, None, (4, 4)),
        (Hardware(16, 19, (), 40), [10] * 100, None, (4, 4)),
        (Hardware(16, 19, (), 40), [200] * 100, None, (2, 8)),
        (Hardware(16, 2), [10] * 100, None, (1, 16)),
        (Hardware(16, 128), [900, 900], None, (2, 8)),
        (Hardware(16, 128), [900] + [1] * 50, None, (1, 16)),
        (Hardware(16, 128, (0, 1)), [10] * 100, None, (4, 4)),
        (Hardware(2, 4), [10] * 100, 3, (3, 1)),
        (Hardware(8, 64), [10], 4, (1, 8)),
    ],
)
def test_workers_fit_the_cores_the_memory_the_gpus_and_the_work(hardware, costs, asked, shape):
    assert hardware.shape(costs, asked) == shape


def test_a_download_is_no_hang_but_what_follows_it_may_be():
    worker = Worker(stall_s=60)
    try:
        worker.call(archive.download, lambda: True)
        worker.stall_s = 0.2
        assert worker.call(archive.download, lambda: True) == "fetched"
        with pytest.raises(Stalled):
            worker.call(archive.download_and_hang, lambda: True)
    finally:
        worker.close()


def test_a_long_meeting_that_arrives_later_leaves_only_the_workers_that_fit(monkeypatch):
    monkeypatch.setattr(Hardware, "here", lambda _: Hardware(16, 19, (), 40))
    machine = Machine(60, None, Settings())
    machine.size_for([10] * 100)
    assert machine.capacity() == 4
    machine.size_for([200] * 100)
    assert machine.capacity() == 2
