"""Turn downloaded weights, once, into the form that loads and runs fastest."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from meetsum.engines.table import Model

WHISPER_ENCODER = "encoder.safetensors"


def convert(model: Model, download: Path, ready: Path) -> None:
    if model.conversion == "whisper" and not (download / "model.bin").exists():
        _convert_whisper(download, ready)
    elif model.conversion == "bfloat16":
        _halve(download, ready)
    else:
        download.rename(ready)


def _convert_whisper(download: Path, ready: Path) -> None:
    """Write faster-whisper's format, with the encoder beside it for processors that have bfloat16."""
    from ctranslate2.converters import TransformersConverter
    from safetensors.torch import save_file

    from meetsum.engines.device import quiet_transformers

    quiet_transformers()
    # Without tokenizer.json, faster-whisper would download one on every load.
    converter = TransformersConverter(str(download), copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(str(ready), quantization="float16")
    prefix = "model.encoder."
    weights = {name.removeprefix(prefix): tensor for name, tensor in _read_halved(download, prefix)}
    save_file(weights, ready / WHISPER_ENCODER)


def _halve(download: Path, ready: Path) -> None:
    from safetensors.torch import save_file

    shutil.copytree(download, ready, ignore=shutil.ignore_patterns("*.safetensors", "*.index.json"))
    save_file(dict(_read_halved(download)), ready / "model.safetensors", metadata={"format": "pt"})


def _read_halved(folder: Path, prefix: str = "") -> Iterator[tuple[str, Any]]:
    from safetensors import safe_open

    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            names = [name for name in file.keys() if name.startswith(prefix)]  # noqa: SIM118 (not a dict)
        for name in names:
            # Opened anew each time, or the whole mapped file would stay in memory beside its copy.
            with safe_open(path, "pt") as file:
                yield name, file.get_tensor(name).bfloat16()
