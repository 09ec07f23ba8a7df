"""Fuzz one target under atheris, saving an input for each distinct failure. Every limit counts processor time.

python -m tests.acceptance.fuzz.run zoom --seconds 60 --findings found
python -m tests.acceptance.fuzz.run zoom --replay found/zoom-1
"""

import argparse
import os
import random
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from meetsum.errors import MeetsumError
from tests.acceptance.fuzz.mutations import mutated, stretched
from tests.acceptance.fuzz.seeds import seeds_of
from tests.acceptance.fuzz.targets import TARGETS, prepare

MAX_MEMORY_GB = 3
MAX_INPUT_S = 20  # counting coverage makes code some ten times slower
MAX_BYTES = 12_000
STRETCH_EVERY = 400  # inputs; a long one shows time that grows faster than length
NEVER_S = 10**7  # for libFuzzer's limits, which count wall time
OURS = ["meetsum", "meetsum_cli", "meetsum_zoom", "meetsum_teams", "meetsum_meet"]


class Hang(BaseException):
    """No parser's `except` may swallow it."""


def hang(*_):
    raise Hang


def attempt(target, data, scratch):
    """Return "read" or "refused"."""
    folder = scratch / "in"
    folder.mkdir()
    signal.setitimer(signal.ITIMER_PROF, MAX_INPUT_S)
    try:
        TARGETS[target](data, folder)
        return "read"
    except MeetsumError as error:
        assert len(str(error).splitlines()) == 1, f"not one line: {str(error)!r:.300}"
        return "refused"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        shutil.rmtree(folder)


class Campaign:
    def __init__(self, target, findings, scratch):
        self.target, self.findings, self.scratch = target, findings, scratch
        self.counts, self.failures = Counter(), set()

    def try_one(self, data):
        (self.findings / f"{self.target}-latest").write_bytes(data)  # in case the process dies
        try:
            self.counts[attempt(self.target, data, self.scratch)] += 1
        except (Exception, Hang) as error:
            self.counts["failed"] += 1
            self._record(error, data)

    def _record(self, error, data):
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name != "hang"]
        own = [frame for frame in frames if frame.filename.startswith(str(Path.cwd()))][-1]
        failure = (type(error).__name__, Path(own.filename).name, own.lineno)
        if failure not in self.failures:
            self.failures.add(failure)
            (saved := self.findings / f"{self.target}-{len(self.failures)}").write_bytes(data)
            print("FINDING", saved, "{} at {}:{}".format(*failure), ascii(str(error))[:200], flush=True)

    def finish(self, seconds):
        counts = self.counts
        print(
            f"DONE {self.target}: {counts.total():,} inputs in {seconds:.0f} s ({counts['read']:,} read, "
            f"{counts['refused']:,} refused), {len(self.failures)} distinct failures",
            flush=True,
        )
        (self.findings / f"{self.target}-latest").unlink()
        shutil.rmtree(self.scratch)
        os._exit(bool(self.failures))  # libFuzzer's own limit counts wall time


def fuzz(target, seconds, seed, findings, scratch):
    import atheris

    campaign, seeds, chance = Campaign(target, findings, scratch), seeds_of(target), random.Random(seed)
    findings.mkdir(parents=True, exist_ok=True)
    (corpus := scratch / "corpus").mkdir()
    with atheris.instrument_imports(include=OURS):
        prepare(target)
        for number, data in enumerate(seeds):
            (corpus / str(number)).write_bytes(data)
            campaign.try_one(data)
    print(f"{len(seeds)} seeds: {dict(campaign.counts)}", flush=True)
    began = time.process_time()
    backstop = int(began + seconds + 3 * MAX_INPUT_S)  # for a hang in C, which no signal handler can end
    resource.setrlimit(resource.RLIMIT_CPU, (backstop, backstop))

    def test(data):
        campaign.try_one(data)
        if campaign.counts.total() % STRETCH_EVERY == 0:
            campaign.try_one(stretched(data, chance))
        if (spent := time.process_time() - began) >= seconds:
            campaign.finish(spent)

    def mutate(data, most, number):
        own = random.Random(number)
        return (atheris.Mutate(data, most) if own.random() < 0.4 else mutated(data, seeds, own))[:most]

    flags = [f"-seed={seed}", f"-max_len={MAX_BYTES}", f"-timeout={NEVER_S}", "-rss_limit_mb=0", "-verbosity=0"]
    flags += [f"-report_slow_units={NEVER_S}", f"-artifact_prefix={findings}/"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], test, custom_mutator=mutate)
    atheris.Fuzz()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--findings", type=Path, default=Path("findings"))
    parser.add_argument("--replay", type=Path, nargs="+", help="inputs to try once, with their tracebacks")
    given = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_GB * 2**30,) * 2)
    signal.signal(signal.SIGPROF, hang)
    warnings.simplefilter("error", RuntimeWarning)
    warnings.filterwarnings("ignore", "Duplicate name")
    with tempfile.TemporaryDirectory(prefix="fuzz-") as scratch:
        if not given.replay:
            fuzz(given.target, given.seconds, given.seed, given.findings.absolute(), Path(scratch))
        prepare(given.target)
        for path in given.replay:
            print(path, attempt(given.target, path.read_bytes(), Path(scratch)))


if __name__ == "__main__":
    main()
