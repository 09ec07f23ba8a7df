from pathlib import Path


def read(path: Path) -> None:
    return None
