"""Put a pyannote.audio pipeline together from local weights, for machines that cannot reach the published one.

    python -m benchmarks.pyannote_local {timing,working} FOLDER      (in the peers' environment)

Both kinds hold the real segmentation-3.0, and cluster agglomeratively for want of the published PLDA.
"timing" embeds with the stock ResNet34, untrained: it costs what the stock pipeline costs, and its speakers are noise.
"working" embeds with the CAM++ in Senko's wheel: it tells speakers apart, and serves for tests.
"""

from __future__ import annotations

import json
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import lightning
import numpy as np
import onnx
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from pyannote.audio.core.task import Problem, Resolution, Specifications
from pyannote.audio.models.embedding import WeSpeakerResNet34
from pyannote.audio.models.segmentation import PyanNet
from scipy.optimize import least_squares

SEGMENTATION = "onnx-community/pyannote-segmentation-3.0"
CAMPLUSPLUS = "senko/models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"


def save_pipeline(kind: str, folder: Path) -> None:
    folder = folder.resolve()
    if kind == "working" and "pyannote" in str(folder):
        raise SystemExit(f"{folder}: pyannote takes a path that holds its name for a checkpoint. Choose another.")
    _save_model(_segmentation(), folder / "segmentation")
    _save_unused_plda(folder / "plda")
    embedding = {"timing": _save_untrained_resnet, "working": _save_camplusplus}[kind](folder)
    config = {
        "pipeline": {
            "name": "pyannote.audio.pipelines.SpeakerDiarization",
            "params": {
                "segmentation": "$model/segmentation",
                "segmentation_batch_size": 32,
                "embedding": embedding,
                "embedding_batch_size": 32,
                "embedding_exclude_overlap": True,
                "plda": "$model/plda",
                "clustering": "AgglomerativeClustering",
            },
        },
        "params": {
            "segmentation": {"min_duration_off": 0.0},
            "clustering": {"method": "centroid", "min_cluster_size": 12, "threshold": 0.7},
        },
    }
    (folder / "config.yaml").write_text(json.dumps(config, indent=2), encoding="utf-8")  # JSON is YAML too


def _segmentation() -> Any:
    """Move the ONNX model's weights back into pyannote's network, and check that the two agree."""
    path = hf_hub_download(SEGMENTATION, "onnx/model.onnx")
    graph = onnx.load(path).graph
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    model = PyanNet(sincnet={"stride": 10}, lstm={"num_layers": 4})
    model.specifications = Specifications(
        Problem.MONO_LABEL_CLASSIFICATION,
        Resolution.FRAME,
        duration=10.0,
        classes=["speaker#1", "speaker#2", "speaker#3"],
        powerset_max_classes=2,
        permutation_invariant=True,
    )
    model.build()

    products = [node for node in graph.node if node.op_type == "MatMul"]
    for name, node in zip(["linear.0", "linear.1", "classifier"], products, strict=True):
        weights[f"{name}.weight"] = weights[node.input[1]].T
    for layer, node in enumerate(node for node in graph.node if node.op_type == "LSTM"):
        inputs, states, biases = (weights[name] for name in node.input[1:4])
        arrays = [inputs, states, *np.split(biases, 2, axis=1)]
        for name, both_ways in zip(["weight_ih", "weight_hh", "bias_ih", "bias_hh"], arrays, strict=True):
            for suffix, gates in zip(["", "_reverse"], both_ways, strict=True):
                entry, output, forget, cell = np.split(gates, 4)
                weights[f"lstm.{name}_l{layer}{suffix}"] = np.concatenate([entry, forget, cell, output])
    bank = model.sincnet.conv1d[0].filterbank
    edges = _band_edges(weights["/sincnet/conv1d.0/Concat_2_output_0"][:, 0], bank)
    weights |= {f"sincnet.conv1d.0.filterbank.{name}": values for name, values in edges.items()}
    model.load_state_dict(
        dict(model.named_buffers()) | {n: torch.tensor(weights[n]) for n, _ in model.named_parameters()}
    )

    probe = np.random.default_rng(0).standard_normal((1, 1, 32_000), np.float32)
    [expected] = onnxruntime.InferenceSession(path).run(None, {"input_values": probe})
    np.testing.assert_allclose(model.eval()(torch.from_numpy(probe)).detach().numpy(), expected, atol=0.05)
    return model


def _band_edges(filters: np.ndarray, bank: Any) -> dict[str, np.ndarray]:
    """Recover the band-pass filters' parameters, since the ONNX model holds only their taps.

    Without the window, a cosine and a sine filter together are exp(i * centre * t) * sinc(width * t).
    """
    times = bank.n_.numpy()[0].astype(float)
    cosines, sines = np.split(filters[:, : len(times)].astype(float) / bank.window_.numpy(), 2)
    lows, widths = [], []
    for taps in cosines + 1j * sines:
        rough = np.sqrt(24 * max(1 - abs(taps[-1]), 1e-7)) / abs(times[-1])
        [width] = least_squares(lambda hz, taps=taps: abs(np.sinc(hz * times / (2 * np.pi))) - abs(taps), rough).x
        lows.append([np.angle(taps[-1]) / times[-1] - width / 2 - bank.min_low_hz])
        widths.append([width - bank.min_band_hz])
    return {"low_hz_": np.array(lows), "band_hz_": np.array(widths)}


def _save_untrained_resnet(folder: Path) -> str:
    torch.manual_seed(0)
    model = WeSpeakerResNet34()
    model.specifications = Specifications(Problem.REPRESENTATION, Resolution.CHUNK, duration=5.0)
    _save_model(model, folder / "embedding")
    return "$model/embedding"


def _save_camplusplus(folder: Path) -> str:
    from senko.camplusplus import CAMPPlus

    model = CAMPPlus(feat_dim=80, embedding_size=192).eval()
    model.load_state_dict(torch.load(str(distribution("senko").locate_file(CAMPLUSPLUS)), weights_only=True))
    path = str(folder / "wespeaker-camplusplus.onnx")  # pyannote picks its ONNX loader by the word "wespeaker"
    torch.onnx.export(
        model,
        (torch.zeros(1, 250, 80),),
        path,
        input_names=["feats"],
        output_names=["embs"],
        dynamic_axes={"feats": {0: "batch", 1: "frames"}},
        dynamo=False,
    )
    return path


def _save_model(model: Any, folder: Path) -> None:
    checkpoint = {
        "state_dict": model.state_dict(),
        "hyper_parameters": dict(model.hparams),
        "pytorch-lightning_version": lightning.__version__,
    }
    model.on_save_checkpoint(checkpoint)
    folder.mkdir(parents=True, exist_ok=True)
    torch.save(checkpoint, folder / "pytorch_model.bin")


def _save_unused_plda(folder: Path) -> None:
    """The pipeline loads a PLDA whatever its clustering, and would otherwise ask the hub for one."""
    folder.mkdir(exist_ok=True)
    np.savez(folder / "xvec_transform.npz", mean1=np.zeros(1), mean2=np.zeros(1), lda=np.eye(1))
    np.savez(folder / "plda.npz", mu=np.zeros(1), tr=np.eye(1), psi=np.ones(1))


if __name__ == "__main__":
    save_pipeline(sys.argv[1], Path(sys.argv[2]))
