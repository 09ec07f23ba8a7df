import json
from dataclasses import asdict

from click.testing import CliRunner

from benchmarks.rows import Row, table
from benchmarks.run import main
from benchmarks.timing import print_timings


def test_a_system_is_loaded_once_and_reports_on_each_file(capsys):
    loads = []
    print_timings(lambda: loads.append(1) or str.upper, ["a.flac", "b.flac"])
    printed = json.loads(capsys.readouterr().out)
    assert {path: run["output"] for path, run in printed["runs"].items()} == {"a.flac": "A.FLAC", "b.flac": "B.FLAC"}
    assert loads == [1]


def test_the_table_leaves_unmeasured_cells_empty():
    row = Row("clips", "peer", 12.345, ratio=2.0, result="DER 40%")
    lines = table({"diarization": {"measured": "today", "rows": [asdict(row)]}}).splitlines()
    assert lines[2] == "| diarization | clips | peer | 12.35 | 2.00 |  |  | DER 40% |"
    assert lines[-1] == "- diarization: today"


def test_an_unknown_comparison_is_refused_before_anything_runs():
    run = CliRunner().invoke(main, ["--only", "job,speed"])
    assert run.exit_code == 2
    assert "speed: choose from job" in run.output
