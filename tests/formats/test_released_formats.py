"""What a released version stored must open, whole, in every later one. Never edit these files."""

import json
from pathlib import Path

from meetsum.stored import from_json, to_json


def within(opened, stored):
    """Drop the keys that later versions added."""
    if isinstance(stored, dict):
        return {key: within(opened[key], value) for key, value in stored.items()}
    return [within(*pair) for pair in zip(opened, stored, strict=True)] if isinstance(stored, list) else opened


def test_format_1_opens_whole():
    text = Path(__file__).with_name("minutes-1.json").read_text(encoding="utf-8")
    stored, opened = json.loads(text), json.loads(to_json(from_json(text)))
    assert within(opened, stored) == stored
