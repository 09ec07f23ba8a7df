"""Read a Whisper model in transformers' or faster-whisper's format. Its tensors get the latter's names."""

import json
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import torch
from safetensors import safe_open

_TYPES = (torch.float32, torch.int8, torch.int16, torch.int32, torch.float16, torch.bfloat16)  # CTranslate2's order
_IN_LAYER = {
    "self_attention/layer_norm": ["self_attn_layer_norm"],
    "self_attention/linear_0": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "self_attention/linear_1": ["self_attn.out_proj"],
    "attention/layer_norm": ["encoder_attn_layer_norm"],
    "attention/linear_0": ["encoder_attn.q_proj"],
    "attention/linear_1": ["encoder_attn.k_proj", "encoder_attn.v_proj"],
    "attention/linear_2": ["encoder_attn.out_proj"],
    "ffn/layer_norm": ["final_layer_norm"],
    "ffn/linear_0": ["fc1"],
    "ffn/linear_1": ["fc2"],
}
_OUTSIDE = {"position_encodings": "embed_positions", "embeddings": "embed_tokens", "projection": "embed_tokens"}


@dataclass(frozen=True)
class Checkpoint:
    part: Callable[[str], tuple[Any, Any]]  # its weight, and its bias or None; read when asked for
    layers: dict[str, int]  # of the encoder and the decoder
    suppressed: list[int]  # tokens that are not speech
    alignment_heads: list[list[int]]  # a layer and a head each


def read_checkpoint(folder: Path) -> Checkpoint:
    return _faster_whisper(folder) if (folder / "model.bin").is_file() else _transformers(folder)


def _transformers(folder: Path) -> Checkpoint:
    settings = json.loads((folder / "config.json").read_bytes())
    if (generation := folder / "generation_config.json").is_file():
        settings |= json.loads(generation.read_bytes())
    files = {name: path for path in folder.glob("*.safetensors") for name in safe_open(path, "pt").offset_keys()}

    def tensor(name: str) -> Any:
        return safe_open(files[name], "pt").get_tensor(name)

    def part(name: str) -> tuple[Any, Any]:
        if name == "decoder/projection" and "proj_out.weight" in files:  # otherwise it is the embeddings
            return tensor("proj_out.weight"), None
        side, first, *rest = name.split("/", 2)
        inner = [f"layers.{first[6:]}.{one}" for one in _IN_LAYER[rest[0]]] if rest else [_OUTSIDE.get(first, first)]
        names = [f"model.{side}.{one}" for one in inner]
        weights = [tensor(f"{one}.weight") for one in names]
        biases = [
            tensor(f"{one}.bias") if f"{one}.bias" in files else weight.new_zeros(len(weight))
            for one, weight in zip(names, weights, strict=True)
        ]
        return torch.cat(weights), torch.cat(biases)

    layers = {side: settings[f"{side}_layers"] for side in ("encoder", "decoder")}
    return Checkpoint(part, layers, settings.get("suppress_tokens") or [], settings.get("alignment_heads") or [])


def _faster_whisper(folder: Path) -> Checkpoint:
    settings = json.loads((folder / "config.json").read_bytes())
    with (folder / "model.bin").open("rb") as file:
        places = _places_in(file)

    def tensor(*names: str) -> Any:
        for offset, size, kind, shape in (places[name] for name in names if name in places):
            with (folder / "model.bin").open("rb") as file:
                file.seek(offset)
                return torch.frombuffer(bytearray(file.read(size)), dtype=kind).view(shape)
        return None

    def part(name: str) -> tuple[Any, Any]:
        weight = tensor(f"{name}/weight", f"{name}/gamma", f"{name}/encodings")
        if weight is None:
            raise KeyError(name)
        scale = tensor(f"{name}/weight_scale")
        if scale is not None:
            weight = weight / scale.view(-1, *[1] * (weight.dim() - 1))
        return weight, tensor(f"{name}/bias", f"{name}/beta")

    ends = [name for name in places if name.endswith("ffn/linear_0/weight")]
    layers = {side: sum(name.startswith(side) for name in ends) for side in ("encoder", "decoder")}
    return Checkpoint(part, layers, settings.get("suppress_ids") or [], settings.get("alignment_heads") or [])


def _places_in(file: BinaryIO) -> dict[str, tuple[int, int, Any, list[int]]]:
    """Return each tensor's offset, size, type and shape."""

    def number(code: str) -> int:
        return int(struct.unpack(f"<{code}", file.read(struct.calcsize(f"<{code}")))[0])

    def text() -> str:
        return file.read(number("H"))[:-1].decode()

    count = partial(number, "I")
    if (count(), text()) != (6, "WhisperSpec"):
        raise ValueError("model.bin is not Whisper in CTranslate2's format 6")
    count()  # the revision of that layout
    places = {}
    for _ in range(count()):
        name, shape, kind, size = text(), [count() for _ in range(number("B"))], _TYPES[number("B")], count()
        places[name] = (file.tell(), size, kind, shape)
        file.seek(size, 1)
    for alias, name in [(text(), text()) for _ in range(count())]:  # equal tensors are stored once
        places |= {alias + end: places[name + end] for end in ("", "_scale") if name + end in places}
    return places
