"""With the models on the machine, a run tries no connection."""

import os
import re
import shutil
import subprocess
import sys

import pytest


def test_a_full_run_opens_no_connection(sample, tmp_path):
    if not shutil.which("strace") or subprocess.run(["unshare", "-rn", "true"]).returncode:
        pytest.skip("needs strace and network namespaces")
    meetsum = [sys.executable, "-m", "meetsum_cli"]
    subprocess.run([*meetsum, "models", "pull"], check=True)
    watch = ["unshare", "-rn", "strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto", "-o", tmp_path / "trace"]
    plain = {name: value for name, value in os.environ.items() if not re.search("^CI$|TELEMETRY|METRICS", name)}
    subprocess.run([*watch, *meetsum, "summarize", sample / "library.mp4", "-o", tmp_path], env=plain, check=True)
    assert "AF_INET" not in (tmp_path / "trace").read_text(encoding="utf-8")
