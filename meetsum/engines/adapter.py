"""Our own small weights (LoRA), folded into a public model as it loads."""

import hashlib
from pathlib import Path
from typing import Any

from meetsum.engines.device import float_type

WEIGHTS = Path(__file__).with_name("weights")


def fold_in(model: Any, name: str) -> dict[str, Any]:
    """Add each low-rank pair to its layer, make all layers fast but untrainable, and return the other tensors."""
    import torch
    from safetensors.torch import load_file

    from meetsum.engines.linear import linear

    tensors = load_file(WEIGHTS / f"{name}.safetensors")
    for place in [place for place, layer in model.named_modules() if isinstance(layer, torch.nn.Linear)]:
        layer = model.get_submodule(place)
        weight = layer.weight
        if f"{place}.up" in tensors:
            up, down = (tensors.pop(f"{place}.{side}").to(float_type()) for side in ("up", "down"))
            weight = weight.to(float_type()).addmm(up, down)
        model.set_submodule(place, linear(weight, layer.bias))
    for parameter in model.parameters():
        parameter.data = parameter.data.clone()  # or the whole mapped file would stay in memory
    return tensors


def revision(name: str) -> str:
    return hashlib.sha256((WEIGHTS / f"{name}.safetensors").read_bytes()).hexdigest()[:12]
