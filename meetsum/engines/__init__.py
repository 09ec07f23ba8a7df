"""The model table, and a thin wrapper per model."""

import os
from pathlib import Path

# These libraries read their switches on import, so they are set before any wrapper loads.
os.environ.update(ORT_DISABLE_TELEMETRY="1", PYANNOTE_METRICS_ENABLED="false", HF_HUB_DISABLE_TELEMETRY="1")
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_VERBOSITY", "error")
os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
# oneDNN keeps a kernel for each shape of product that it meets, and its usual 1,024 take a third of a gigabyte.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "256")
os.environ.setdefault("LRU_CACHE_CAPACITY", "256")
if Path("/sys/kernel/mm/transparent_hugepage").is_dir():  # elsewhere, torch would warn
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")  # large tensors in huge pages spare most page faults
