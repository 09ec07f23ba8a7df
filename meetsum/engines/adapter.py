"""Our own small weights (LoRA), folded into a public model as it loads."""

from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights")


def fold_in(model: Any, name: str) -> dict[str, Any]:
    """Add each low-rank pair to its layer, and return the file's other tensors."""
    from safetensors.torch import load_file

    tensors = load_file(WEIGHTS / f"{name}.safetensors")
    for layer in [key.removesuffix(".down") for key in tensors if key.endswith(".down")]:
        weight = model.get_submodule(layer).weight.data
        weight.copy_(weight.float().addmm_(tensors.pop(f"{layer}.up").float(), tensors.pop(f"{layer}.down").float()))
    return tensors


def revision(name: str) -> str:
    import hashlib

    return hashlib.sha256((WEIGHTS / f"{name}.safetensors").read_bytes()).hexdigest()[:12]
