"""No input makes one of our own parsers crash, hang or give a result that cannot be used.

Each target runs for MEETSUM_FUZZ_S seconds of processor time (default 600). fuzz/run.py says how to replay a finding.
"""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.acceptance.fuzz.targets import TARGETS


@pytest.mark.skipif(not find_spec("atheris"), reason="needs `pip install atheris`")
@pytest.mark.parametrize("target", TARGETS)
def test_any_input_is_read_or_refused_in_one_line(target, tmp_path, pytestconfig):
    command = [sys.executable, "-m", "tests.acceptance.fuzz.run", target, "--findings", tmp_path]
    seconds = ["--seconds", os.environ.get("MEETSUM_FUZZ_S", "600")]
    run = subprocess.run([*command, *seconds], cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    print(run.stdout)
    assert run.returncode == 0, run.stdout + run.stderr[-2000:]
