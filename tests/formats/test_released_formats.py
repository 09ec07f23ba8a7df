"""What a released version stored must open, whole, in every later one. Never edit these files."""

import json
from pathlib import Path

from meetsum.stored import from_json, to_json


def test_format_1_opens_whole():
    text = Path(__file__).with_name("minutes-1.json").read_text(encoding="utf-8")
    stored, opened = json.loads(text), json.loads(to_json(from_json(text)))
    assert {key: opened[key] for key in stored} == stored
