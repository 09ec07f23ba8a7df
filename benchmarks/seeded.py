"""Give seeded random weights to each model folder that has none: python -m benchmarks.seeded FOLDER...

A GPU that cannot reach a hub can then be timed and checked on models of the real shapes. What they write is noise,
so keep these folders out of the cache that you make minutes with.
"""

import sys
import tempfile
from pathlib import Path

import torch
import transformers

from meetsum.engines.device import quiet_transformers, torch_device


def fill(folder: Path) -> None:
    config = transformers.AutoConfig.from_pretrained(folder)
    torch.manual_seed(0)
    with torch.device(torch_device()):
        model = getattr(transformers, config.architectures[0])._from_config(config, dtype=torch.bfloat16)
    with tempfile.TemporaryDirectory(dir=folder) as saved:  # aside, so that the makers' settings stay as they are
        model.save_pretrained(saved, max_shard_size="4GB")
        for path in Path(saved).glob("model*.safetensors*"):
            path.rename(folder / path.name)


if __name__ == "__main__":
    quiet_transformers()
    for folder in map(Path, sys.argv[1:]):
        if (folder / "config.json").is_file() and not any(folder.glob("*.safetensors")):
            fill(folder)
