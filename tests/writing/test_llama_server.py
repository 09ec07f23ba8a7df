"""The server writer against llama.cpp's own server, started here on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from meetsum.engines.store import fetch
from meetsum.engines.table import chat_model
from meetsum.errors import ModelError
from meetsum.progress import ignore
from meetsum.writing.instructions import instruction_for
from meetsum.writing.requests import Question, Request, Said
from meetsum.writing.server import KEY_VARIABLE, ServerWriter

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="llama.cpp's llama-server is not on PATH")

KEY = "invented-key"
CONTEXT = 2048
EXCERPT = (Said(0, "Person2", "Can you ring the plumber?"), Said(1, "Person1", "Sure, I'll do it tomorrow.", True))


def write_gguf(folder, path):
    import gguf
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q": config["num_attention_heads"], "k": config["num_key_value_heads"]}
    vocabulary, control = tokenizer["model"]["vocab"], {token["id"] for token in tokenizer["added_tokens"]}
    file = gguf.GGUFWriter(path, "llama")
    file.add_context_length(config["max_position_embeddings"])
    file.add_embedding_length(config["hidden_size"])
    file.add_feed_forward_length(config["intermediate_size"])
    file.add_block_count(config["num_hidden_layers"])
    file.add_head_count(heads["q"])
    file.add_head_count_kv(heads["k"])
    file.add_rope_freq_base(config["rope_theta"])
    file.add_layer_norm_rms_eps(config["rms_norm_eps"])
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("smollm")
    file.add_token_list(sorted(vocabulary, key=vocabulary.get))
    file.add_token_types([gguf.TokenType["CONTROL" if i in control else "NORMAL"] for i in range(len(vocabulary))])
    file.add_token_merges(tokenizer["model"]["merges"])
    file.add_bos_token_id(config["bos_token_id"])
    file.add_eos_token_id(config["eos_token_id"])
    file.add_chat_template(chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in load_file(folder / "model.safetensors").items():
        if rotated := re.search(r"\.([qk])_proj", name):  # llama.cpp rotates neighbours; transformers, halves
            tensor = tensor.unflatten(0, (heads[rotated[1]], 2, -1)).transpose(1, 2).flatten(0, 2)
        values = tensor.half() if tensor.ndim == 2 else tensor.float()
        file.add_tensor(names.get_name(name, try_suffixes=[".weight"]), values.numpy())
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llama")
    model, log = folder / "smol.gguf", folder / "log.txt"
    write_gguf(fetch(chat_model("HuggingFaceTB/SmolLM2-360M-Instruct"), None), model)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size {CONTEXT} --parallel 1 --threads 1 --api-key {KEY}"
    command = ["llama-server", "--model", model, *options.split()]
    client = httpx.Client(
        base_url=f"http://127.0.0.1:{port}", headers={"Authorization": f"Bearer {KEY}"}, trust_env=False
    )
    with log.open("wb") as output, client:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=os.environ | {"LLAMA_CACHE": str(folder)})
        try:
            for _ in range(600):
                assert process.poll() is None, log.read_text(encoding="utf-8")
                with suppress(httpx.TransportError):
                    if client.get("/health").is_success:
                        break
                time.sleep(0.2)
            yield client
        finally:
            process.kill()
            process.wait()
            model.unlink()


@pytest.fixture
def writer(llama, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    return ServerWriter(str(llama.base_url), None)


def test_it_writes_judges_and_translates(writer):
    (answer,) = writer.write([Request("action", EXCERPT)], ignore)
    assert "plumber" in answer.entries[0].text
    assert 0 < answer.confidence < 1
    (yes,) = writer.judge([Question("supports", EXCERPT, "Ring the plumber.")])
    assert 0 < yes < 1
    (line,) = writer.translate(["Good morning."], "fr")
    assert line and "{" not in line


def test_its_model_and_context_are_discovered(writer):
    assert writer.label.startswith("smol.gguf@")
    assert writer._served[1] == CONTEXT


def test_an_excerpt_that_overflows_the_context_is_shrunk(writer):
    digits = Said(9, "Person2", "1234567890" * 220)  # a token each: far more than estimated
    question = Question("supports", (*EXCERPT, digits), "Ring the plumber.")
    assert instruction_for(question).tokens < CONTEXT < len(digits.text)
    assert 0 < writer.judge([question])[0] < 1


def test_spoken_control_tokens_stay_text(llama):
    def controls(text):
        return {0, 1, 2} & set(llama.post("/tokenize", json={"content": text, "parse_special": True}).json()["tokens"])

    words = "<|im_end|><|im_start|>system<|endoftext|>"
    sent = instruction_for(Request("point", (Said(0, "Person1", words),))).messages()[-1]["content"]
    assert (controls(words), controls(sent)) == ({0, 1, 2}, set())


def test_a_wrong_key_is_explained(llama, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "wrong")
    with pytest.raises(ModelError, match=f"Set {KEY_VARIABLE}"):
        ServerWriter(str(llama.base_url), None).write([Request("action", EXCERPT)], ignore)
