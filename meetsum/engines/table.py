"""Every model that meetsum uses: its name, source and licence."""

from dataclasses import dataclass, replace
from typing import Literal

from meetsum.errors import SettingsError


@dataclass(frozen=True)
class Model:
    name: str
    job: str
    source: str  # a hub repository, or a requirement for the makers' own wheel
    revision: str  # a commit or branch, or the wheel's SHA-256
    files: tuple[str, ...]
    licence: str
    origin: Literal["hub", "wheel"] = "hub"
    halved: Literal["float16", "bfloat16"] | None = None

    @property
    def label(self) -> str:
        """What outputs and cache keys call it."""
        return f"{self.source}@{self.revision[:12]}"


TRANSFORMERS_FILES = ("*.json", "merges.txt", "vocab.txt", "*.jinja", "tokenizer.model", "model*.safetensors")
WHISPER_SIZES = ("tiny", "base", "small", "medium", "large-v2", "large-v3", "large-v3-turbo")
_WHISPER_REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}


def whisper(name: str) -> Model:
    """Describe one of OpenAI's sizes, or a hub repository in transformers' or faster-whisper's format."""
    files = (*TRANSFORMERS_FILES[:-1], "model.safetensors", "model-*.safetensors", "model.bin")
    if "/" in name:
        return Model(name.replace("/", "--"), "recognition", name, "main", files, "its own", halved="float16")
    if name not in WHISPER_SIZES:
        raise SettingsError(f"--asr {name}: use one of {', '.join(WHISPER_SIZES)}, a hub repository or a folder.")
    revision = _WHISPER_REVISIONS.get(name, "main")
    return Model(f"whisper-{name}", "recognition", f"openai/whisper-{name}", revision, files, "MIT", "hub", "float16")


def chat_model(repository: str) -> Model:
    return Model(repository.replace("/", "--"), "writing", repository, "main", TRANSFORMERS_FILES, "its own")


SEGMENTATION = Model(
    "segmentation-3.0",
    "segmentation",
    "onnx-community/pyannote-segmentation-3.0",
    "733a93b6473d019a773298e08cefa686894b1854",
    ("onnx/model.onnx",),
    "MIT",
)
WESPEAKER = Model(
    "wespeaker-resnet34",
    "voices",
    "Wespeaker/wespeaker-voxceleb-resnet34-LM",
    "main",
    ("voxceleb_resnet34_LM.onnx",),
    "CC-BY-4.0",
)
GE2E = Model(
    "ge2e",
    "voices",
    "Resemblyzer==0.1.4",
    "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f",
    ("resemblyzer/pretrained.pt",),
    "Apache-2.0",
    origin="wheel",
)
PYANNOTE = Model(
    "pyannote-community-1",
    "diarization",
    "pyannote-community/speaker-diarization-community-1",
    "main",
    ("*.yaml", "*.bin", "*.npz"),
    "CC-BY-4.0",
)
SPOTTER = Model(
    "roberta-large",
    "spotting",
    "FacebookAI/roberta-large",
    "722cf37b1afa9454edce342e7895e588b6ff1d59",
    TRANSFORMERS_FILES,
    "MIT",
    halved="bfloat16",
)
WRITER = Model(
    "flan-t5-large",
    "writing",
    "google/flan-t5-large",
    "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a",
    TRANSFORMERS_FILES,
    "Apache-2.0",
    halved="bfloat16",
)
PASSAGE_WRITER = Model(
    "smollm3-3b",
    "writing",
    "HuggingFaceTB/SmolLM3-3B",
    "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
    TRANSFORMERS_FILES,
    "Apache-2.0",
)
MEANING = Model(
    "minilm",
    "meaning",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    ("tokenizer.json", "onnx/model.onnx"),
    "Apache-2.0",
)
# The same model in 8 bits, for search: a quarter of the size to load, and faster over an archive.
QUICK_MEANING = replace(
    MEANING, name="minilm-int8", job="search", files=("tokenizer.json", "onnx/model_quantized.onnx")
)
RELEVANCE = Model(
    "ms-marco-minilm",
    "answering",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    TRANSFORMERS_FILES,
    "Apache-2.0",
)
EXTRACTION = Model(
    "roberta-base-squad2",
    "answering",
    "deepset/roberta-base-squad2",
    "adc3b06f79f797d1c575d5479d6f5efe54a9e3b4",
    ("*.json", "merges.txt", "model.safetensors"),
    "CC-BY-4.0",
    halved="bfloat16",
)
FACES = Model(
    "mediapipe-faces",
    "faces",
    "mediapipe==0.10.21",  # later wheels hold no models
    "05dc4a9e593655a79558d05d6227d31018c2537a4bd3362b51e230cf22aecfe3",
    (
        "mediapipe/modules/face_detection/face_detection_short_range.tflite",
        "mediapipe/modules/face_landmark/face_landmark.tflite",
        "mediapipe/modules/iris_landmark/iris_landmark.tflite",
    ),
    "Apache-2.0",
    origin="wheel",
)
DISTANT_FACES = replace(
    FACES,
    name="mediapipe-distant-faces",
    job="covering faces",
    files=("mediapipe/modules/face_detection/face_detection_full_range_sparse.tflite",),
)
READING = Model(
    "pp-ocr-v6",
    "reading",
    "rapidocr==3.10.0",
    "2fc34e26cd0f48514804a94f8832283039c7334076bff60768b1fed9ad068050",
    ("rapidocr/models/PP-OCRv6_det_small.onnx", "rapidocr/models/PP-OCRv6_rec_small.onnx"),
    "Apache-2.0",
    origin="wheel",
)
NAMES = Model(
    "bert-base-ner",
    "names",
    "dslim/bert-base-NER",
    "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    TRANSFORMERS_FILES,
    "MIT",
)


def _piper(key: str, licence: str) -> Model:
    locale, name, quality = key.split("-")
    weights = f"{locale.partition('_')[0]}/{locale}/{name}/{quality}/{key}.onnx"
    revision = "787e2bde51f316fdd6727dbe37b765f37c766413"
    return Model(f"piper-{key}", "synthesis", "rhasspy/piper-voices", revision, (weights, f"{weights}.json"), licence)


_ENGLISH_VOICES = "en_US-bryce-medium en_US-john-medium en_US-kristin-medium en_US-ljspeech-medium en_US-norman-medium"
_OTHER_VOICES = """cs_CZ-jirka-medium
    da_DK-talesyntese-medium de_DE-kerstin-low de_DE-thorsten-medium es_ES-davefx-medium
    es_MX-ald-medium fi_FI-harri-medium fr_FR-gilles-low fr_FR-siwis-medium hu_HU-anna-medium hu_HU-imre-medium
    it_IT-paola-medium nl_BE-nathalie-medium nl_NL-pim-medium no_NO-talesyntese-medium pl_PL-darkman-medium
    pl_PL-gosia-medium pt_BR-cadu-medium pt_BR-faber-medium ro_RO-mihai-medium ru_RU-denis-medium ru_RU-dmitri-medium
    sk_SK-lili-medium sv_SE-nst-medium"""
PIPER_VOICES = (
    *(_piper(key, "public domain") for key in _ENGLISH_VOICES.split()),
    *(_piper(key, "its own") for key in _OTHER_VOICES.split()),
)
VOICES = (WESPEAKER, GE2E)  # the better first
SEARCHING = (QUICK_MEANING, RELEVANCE, EXTRACTION)
MODELS = (
    SEGMENTATION,
    *VOICES,
    *map(whisper, WHISPER_SIZES),
    PYANNOTE,
    SPOTTER,
    PASSAGE_WRITER,
    WRITER,
    MEANING,
    FACES,
    DISTANT_FACES,
    READING,
    NAMES,
    *SEARCHING,
    *PIPER_VOICES,
)


def voices_of(language: str) -> list[Model]:
    return [voice for voice in PIPER_VOICES if voice.files[0].startswith(f"{language}/")]


def checking_size(asr: str) -> str:
    """A redacted copy is heard again by another model than the first."""
    return "base" if asr == "tiny" else "tiny"


def named(name: str) -> Model:
    if "/" in name:
        return chat_model(name)
    if found := [model for model in MODELS if model.name == name]:
        return found[0]
    raise SettingsError(f"There is no model {name!r}. 'meetsum models list' shows their names.")
