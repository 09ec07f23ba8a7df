"""The SQLite file: passages, their terms in FTS5, and one block of vectors for each meeting."""

import datetime
import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from meetsum.meeting import Meeting
from meetsum.minutes import Minutes
from meetsum.search.records import VERBATIM, Entry, Line, Passage

VERSION = 2  # raise it with any change to the tables, the passages or the terms
PLACES = 2**24  # a passage's id is its meeting's number times this, plus its place in the meeting
WAIT_S = 120

_TABLES = {
    "about": "TABLE about (made_with TEXT, remains INT)",
    "meetings": """TABLE meetings (number INTEGER PRIMARY KEY AUTOINCREMENT, name BLOB UNIQUE, stamp TEXT, title TEXT,
        date TEXT, timed INT, in_english INT, has_items INT, has_page INT)""",
    "blocks": "TABLE blocks (number INTEGER PRIMARY KEY, size INT, first_item INT, people TEXT, vectors BLOB)",
    "passages": "TABLE passages (id INTEGER PRIMARY KEY, record TEXT)",
    "words": "VIRTUAL TABLE words USING fts5(terms, tokenize = ascii)",  # terms come ready, with spaces between
}


class Index:
    def __init__(self, file: Path | None, root: Path) -> None:
        """Without a file, the index lives in memory."""
        self.root = root
        self._db = sqlite3.connect(file or ":memory:", timeout=WAIT_S, isolation_level=None)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Keep other runs from changing the index between two queries."""
        with self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._db.execute("PRAGMA secure_delete = ON")
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def prepare(self, model: str | None) -> None:
        """Start afresh if the index is of another version, or of another model than a given one."""
        if self._suits(model):
            return
        with self.writing():
            if not self._suits(model):  # another run may have got there first
                for name, definition in _TABLES.items():
                    self._db.execute(f"DROP TABLE IF EXISTS {name}")
                    self._db.execute(f"CREATE {definition}")
                self._db.execute("INSERT INTO about VALUES (?, 1)", [model])
                self._db.execute(f"PRAGMA user_version = {VERSION}")

    def stamps(self) -> dict[str, str]:
        return {os.fsdecode(name): stamp for name, stamp in self._db.execute("SELECT name, stamp FROM meetings")}

    def has(self, name: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM meetings WHERE name = ?", [os.fsencode(name)]).fetchall())

    def add(
        self, name: str, stamp: str, meeting: Meeting, passages: Sequence[Passage], terms: Iterable[str], vectors: bytes
    ) -> None:
        """Call this while `writing`. Lines of the minutes come last among the passages."""
        is_minutes = isinstance(meeting, Minutes)
        title = meeting.title.encode(errors="replace").decode()  # it may be a file's name, which need not be Unicode
        about = [title, meeting.date and meeting.date.isoformat(), meeting.timed, meeting.in_english]
        row = [os.fsencode(name), stamp, *about, getattr(meeting, "items_sought", False), is_minutes]
        number = self._db.execute("INSERT INTO meetings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid or 0
        people = defaultdict(list)
        for place, passage in enumerate(passages):
            for person in passage.people:
                people[person].append(place)
        first_item = sum(passage.kind in VERBATIM for passage in passages)
        block = [number, len(passages), first_item, json.dumps(people), vectors]
        self._db.execute("INSERT INTO blocks VALUES (?, ?, ?, ?, ?)", block)
        self._db.executemany("INSERT INTO passages VALUES (?, ?)", enumerate(map(_packed, passages), number * PLACES))
        self._db.executemany("INSERT INTO words (rowid, terms) VALUES (?, ?)", enumerate(terms, number * PLACES))

    def drop(self, names: Iterable[str]) -> None:
        """Call this while `writing`, and `scrub` afterwards."""
        for name in names:
            [number] = self._db.execute("SELECT number FROM meetings WHERE name = ?", [os.fsencode(name)]).fetchone()
            for table in ("meetings", "blocks"):
                self._db.execute(f"DELETE FROM {table} WHERE number = ?", [number])
            for table in ("passages", "words"):
                self._db.execute(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", _ids_of(number))
            self._db.execute("UPDATE about SET remains = remains + 1")

    def scrub(self) -> None:
        """Leave no byte of what was dropped, even by a run that was interrupted."""
        [[remains]] = self._db.execute("SELECT remains FROM about").fetchall()
        if not remains:
            return
        with self.writing():
            self._db.execute("INSERT INTO words (words) VALUES ('optimize')")  # FTS5 keeps terms until it merges
        self._db.execute("VACUUM")  # a row that once moved between pages may have left a copy
        self._db.execute("UPDATE about SET remains = 0 WHERE remains = ?", [remains])  # unless more was dropped since

    def entries(self) -> dict[int, Entry]:
        rows = self._db.execute("SELECT * FROM meetings")
        return {
            number: Entry(
                number, self.root, os.fsdecode(name), title, day and datetime.date.fromisoformat(day), *map(bool, flags)
            )
            for number, name, _, title, day, *flags in rows
        }

    def blocks(self) -> Iterator[tuple[int, int, bytes]]:
        """Yield each meeting's number, how many passages it has, and its vectors."""
        return self._db.execute("SELECT number, size, vectors FROM blocks ORDER BY number")

    def people(self, number: int) -> dict[str, list[int]]:
        """Return the places of each person's passages."""
        return dict(json.loads(self._db.execute("SELECT people FROM blocks WHERE number = ?", [number]).fetchone()[0]))

    def passage(self, passage_id: int) -> Passage:
        return _unpacked(self._db.execute("SELECT record FROM passages WHERE id = ?", [passage_id]).fetchone()[0])

    def items(self, number: int) -> list[Passage]:
        query = (
            "SELECT record FROM passages WHERE id BETWEEN ? + (SELECT first_item FROM blocks WHERE number = ?) AND ?"
        )
        first, last = _ids_of(number)
        return [_unpacked(record) for [record] in self._db.execute(query, [first, number, last])]

    def matches(self, keys: Sequence[str]) -> list[tuple[int, float]]:
        """Return the id and BM25 score of every passage that holds one of the keys."""
        query = "SELECT rowid, -bm25(words) FROM words WHERE words MATCH ?"
        return self._db.execute(query, [" OR ".join(map(_quoted, keys))]).fetchall() if keys else []

    def mentions(self, key: str, number: int) -> bool:
        query = "SELECT 1 FROM words WHERE words MATCH ? AND rowid BETWEEN ? AND ? LIMIT 1"
        return bool(self._db.execute(query, [_quoted(key), *_ids_of(number)]).fetchall())

    def _suits(self, model: str | None) -> bool:
        if self._db.execute("PRAGMA user_version").fetchall() != [(VERSION,)]:
            return False
        return model is None or self._db.execute("SELECT made_with FROM about").fetchall() == [(model,)]


def _ids_of(number: int) -> tuple[int, int]:
    return number * PLACES, (number + 1) * PLACES - 1


def _quoted(key: str) -> str:
    return '"' + key.replace('"', '""') + '"'


def _packed(passage: Passage) -> str:
    lines = [(line.id, line.speaker, line.start, line.text) for line in passage.lines]
    return json.dumps([passage.kind, lines, passage.item, passage.owner], ensure_ascii=False, separators=(",", ":"))


def _unpacked(record: str) -> Passage:
    kind, lines, item, owner = json.loads(record)
    return Passage(kind, tuple(Line(*line) for line in lines), item, owner)
