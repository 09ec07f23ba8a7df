"""Train low-rank adapters, and save them in the form that `meetsum.engines.adapter` folds in."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from transformers import get_linear_schedule_with_warmup

from meetsum.engines.adapter import WEIGHTS

Batch = TypeVar("Batch")


def add_adapters(model: Any, layers: str, rank: int) -> list[Any]:
    """Give the linear layers whose names match `layers` an adapter each; return what is to be trained."""
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers), model)
    return [parameter for parameter in model.parameters() if parameter.requires_grad]


def train(
    parameters: list[Any], steps: Iterable[Sequence[Batch]], count: int, loss: Callable[[Batch], Any], rate: float
) -> None:
    """Take one optimiser step for each group of batches. The optimiser keeps float32 copies of bfloat16 weights."""
    masters = [parameter.detach().float().clone() for parameter in parameters]
    optimiser = torch.optim.AdamW(masters, rate, betas=(0.9, 0.98), foreach=True)
    schedule = get_linear_schedule_with_warmup(optimiser, count // 20, count)
    started, recent = time.monotonic(), []
    for number, batches in enumerate(steps, 1):
        for batch in batches:
            value = loss(batch)
            value.backward()
            recent.append(value.item())
        for master, parameter in zip(masters, parameters, strict=True):
            master.grad, parameter.grad = parameter.grad.float(), None
        torch.nn.utils.clip_grad_norm_(masters, 1.0)
        optimiser.step()
        schedule.step()
        for master, parameter in zip(masters, parameters, strict=True):
            parameter.data.copy_(master)
        if number % 20 == 0:
            minutes = (time.monotonic() - started) / 60
            print(f"step {number}/{count}  loss {sum(recent) / len(recent):.4f}  {minutes:.1f} min", flush=True)
            recent = []


def save(model: Any, name: str, others: dict[str, Any]) -> None:
    tensors = dict(others)
    for path, layer in model.named_modules():
        if isinstance(layer, LoraLayer):
            tensors[f"{path}.down"] = layer.lora_A["default"].weight
            tensors[f"{path}.up"] = layer.lora_B["default"].weight * layer.scaling["default"]
    save_tensors(tensors, name)


def save_tensors(tensors: dict[str, Any], name: str) -> None:
    save_file({key: tensor.detach().half().cpu() for key, tensor in tensors.items()}, WEIGHTS / f"{name}.safetensors")
