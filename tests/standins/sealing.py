"""See what enters the cache, which its files no longer show."""

from pydantic import TypeAdapter

from meetsum import cache


def before_sealing(monkeypatch):
    """Return a list that gains the content of each result that this process stores."""
    stored, remembered = [], cache.remembered

    def watched(key, kind, compute, shelf=()):
        def noted():
            stored.append(TypeAdapter(kind).dump_json(result := compute()))
            return result

        return remembered(key, kind, noted, shelf)

    monkeypatch.setattr(cache, "remembered", watched)
    return stored
