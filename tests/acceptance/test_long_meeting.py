import json

import meetsum


def test_an_item_in_the_last_minute_of_three_hours_is_found(data, tmp_path):
    turns, now = [], 0.0
    for path in sorted((data / "icsi").glob("*.json")):
        if now < 3 * 3600:
            said = json.loads(path.read_bytes())["utterances"]
            turns += [(u["speaker"], now + u["start"], now + u["end"], u["text"]) for u in said]
            now = max(end for _, _, end, _ in turns)
    turns += [
        ("Ana", now, now + 4, "One last thing. Bo, can you renew the fire insurance?"),
        ("Bo", now + 4, now + 8, "Yes, I'll renew the fire insurance by Friday."),
    ]
    rows = [dict(zip(("speaker", "start", "end", "text"), turn, strict=True), id=n) for n, turn in enumerate(turns)]
    (tmp_path / "long.json").write_text(
        json.dumps({"format": 1, "title": "Long", "duration": now, "turns": rows}), "utf-8"
    )
    last = meetsum.summarize(tmp_path / "long.json").actions[-1]
    assert (last.owner, "insurance" in last.text) == ("Bo", True)
