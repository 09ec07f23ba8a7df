"""Turn downloaded weights, once, into 16 bits, which halves what is kept and loaded."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from meetsum.engines.table import Model


def convert(model: Model, download: Path, ready: Path) -> None:
    if model.halved and any(download.glob("*.safetensors")):
        _halve(download, ready, model.halved)
    else:
        download.rename(ready)


def _halve(download: Path, ready: Path, kind: str) -> None:
    import torch
    from safetensors.torch import save_file

    shutil.copytree(download, ready, ignore=shutil.ignore_patterns("*.safetensors", "*.index.json"))
    save_file(dict(_read_as(download, getattr(torch, kind))), ready / "model.safetensors", metadata={"format": "pt"})


def _read_as(folder: Path, kind: Any) -> Iterator[tuple[str, Any]]:
    from safetensors import safe_open

    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            names = file.keys()
        for name in names:
            # Opened anew each time, or the whole mapped file would stay in memory beside its copy.
            with safe_open(path, "pt") as file:
                yield name, file.get_tensor(name).to(kind)
