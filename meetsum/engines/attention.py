"""Attention under any mask, for models whose heads share their keys."""

from typing import Any

from torch.nn.functional import scaled_dot_product_attention

_FUSED_ON = ("cuda",)


def attend(queries: Any, memory: Any, mask: Any, scale: float | None = None) -> Any:
    """Take (tokens, heads, width) queries, the (shared heads, all tokens, width) keys and values, and a mask to add.

    Heads that share their keys are asked as one, which reads those keys once.
    """
    count, heads, width = queries.shape
    keys, values = memory
    scale = scale or width**-0.5
    grouped = queries.transpose(0, 1).reshape(len(keys), -1, width)
    if queries.device.type in _FUSED_ON:
        shared_mask = mask.repeat(heads // len(keys), 1)
        attended = scaled_dot_product_attention(grouped[None], keys[None], values[None], shared_mask, scale=scale)
    else:  # on a processor, plain products in bfloat16 take a third to two thirds of the fused kernel's time
        scores = (grouped * scale @ keys.contiguous().mT).view(heads, count, -1).add_(mask)
        attended = scores.softmax(dim=-1).view(*grouped.shape[:2], -1) @ values.contiguous()
    return attended.reshape(heads, count, -1).transpose(0, 1).flatten(1)
