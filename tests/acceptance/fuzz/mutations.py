"""Changes that keep most of a file's structure. Coverage cannot see into a regular expression."""

import re

LONG_BYTES = 200_000

_NUMBERS = b"0 -1 1 59 60 99 999 9999 0.5 -0.0 1e308 -1e308 1e999 1e-320 nan NaN inf Infinity 3600001".split()
_NUMBERS += [b"9" * 20, b"9" * 5000, b"0x" + b"f" * 5000, "٣".encode(), "²".encode()]
_VALUES = b'null true [] {} [[]] [null] "" " " 0 "\\u0000" "\\ud800" "a\\nb" "~nobody-of-this-name/a" "end"'.split()
_VALUES += [b"[" * 1500 + b"]" * 1500, b'{"a":' * 1200 + b"1" + b"}" * 1200, b"{a=1}", b'"0001-01-01T00:00:00+23:00"']
_PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \x1b\x81\xff\"'()*,-./:;<=>[\\]_{}"),
    *map(str.encode, ["\u2028", "\x85", "\ufeff", "\xa0", "\u202e", "\u0301", "：", "İ", "ß", "田", "👍", "📖", "…"]),
    *(b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", b"\\n", b"&#0;", b"&#xD800;", b"<v ", b"-->", b"../"),
]
_NUMBER = re.compile(rb"\d+")
_VALUE = re.compile(rb'"[^"\n]*"|\[[^\[\]]*\]|\{[^{}]*\}|[\d.]+|true|false|null')
_WORD = re.compile(rb"\w+|\W")
_LINE = re.compile(rb".*\n|.+")


def mutated(data, seeds, chance):
    other = chance.choice([data, chance.choice(seeds)])
    pattern, choices = chance.choice(
        [(_NUMBER, _NUMBERS), (_VALUE, _VALUES), (_VALUE, _NUMBERS), (_WORD, _PIECES)]
        + [(pattern, [b"", _any(pattern, other, chance)[0]]) for pattern in [chance.choice([_VALUE, _WORD, _LINE])]] * 5
    )
    old, new = _any(pattern, data, chance), chance.choice(choices)
    if len(old[0]) > 1 and len(new) < 50 and chance.random() < 0.1:
        return data.replace(old[0], new)
    return data[: old.start()] + new + data[chance.choice([old.start(), old.end(), old.end()]) :]


def stretched(data, chance):
    """Repeat a run of letters, words or lines until the input is long."""
    pattern = chance.choice([_WORD, _LINE])
    first = _any(pattern, data, chance)
    piece = b"".join(pattern.findall(data, first.start())[: chance.randint(1, 4)]) or b" "
    return data[: first.start()] + piece * (LONG_BYTES // len(piece)) + data[first.start() :]


def _any(pattern, data, chance):
    return chance.choice(list(pattern.finditer(data)) or [re.match(b"", data)])
