"""Time each model on an hour's work, on a GPU: python -m benchmarks.gpu [CHAT_MODEL...]

Every answer is cut at a usual length. So the times hold for `benchmarks.seeded` weights too, which never stop early.
"""

import gc
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby, takewhile
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from benchmarks.peers.bart import CHUNK_TOKENS
from meetsum.engines.chat import ChatModel, Prompt
from meetsum.engines.reader import Asked, Reader
from meetsum.engines.seq2seq import Seq2Seq
from meetsum.engines.spotter import Spotter
from meetsum.engines.store import fetch
from meetsum.engines.table import chat_model
from meetsum.engines.whisper.model import Whisper
from meetsum.progress import ignore
from meetsum.writing.instructions import instruction_for
from meetsum.writing.requests import Excerpt, Question, Request, Said, Task
from training.corpus import INVENTED, read_script

# About what an hour of a real call asks for.
WORDS, WINDOWS, WINDOW_TOKENS = 9500, 120, 100
PASSAGE_WORDS, EXCERPT_WORDS = 550, 80
LINE_TOKENS, JSON_TOKENS, SUMMARY_TOKENS = 24, 45, 65
TASKS: tuple[Task, ...] = ("decision", "action", "action", "problem", "point", "topic")
Work = Callable[[], Any]


def excerpts(words: int) -> list[Excerpt]:
    scripts = map(read_script, sorted(INVENTED.glob("*.txt")))
    texts = [text for script in scripts if script.kind == "call" for _, text in script.turns]
    ends = takewhile(lambda end: end <= WORDS, accumulate(len(text.split()) for text in texts))
    groups = ([at for at, _ in own] for _, own in groupby(enumerate(ends), lambda one: one[1] // words))
    return [tuple(Said(at, f"Person{at % 3 + 1}", texts[at], at == own[-1]) for at in own) for own in groups]


def plain(excerpt: Excerpt) -> list[tuple[str, float]]:
    return [(f"{said.speaker}: {said.text}\n", 0.0) for said in excerpt]


def recogniser() -> Work:
    model = Whisper("small", None)
    sound = np.random.default_rng(0).standard_normal(30 * 16_000, np.float32) / 10
    sizes = [min(model.batch_size, WINDOWS - done) for done in range(0, WINDOWS, model.batch_size)]
    return lambda: [model.decode([model.encode(sound) for _ in range(size)], "en") for size in sizes]


def spotter() -> Work:
    (turns,) = excerpts(WORDS + 1)
    return partial(Spotter(None).tag, [said.speaker for said in turns], [said.text for said in turns], ignore)


def smaller_writer() -> Work:
    model, prompts = Seq2Seq(None), list(map(plain, excerpts(EXCERPT_WORDS)))
    return lambda: (model.write(prompts, "none", ignore), model.yes_or_no(prompts))


def reader() -> Work:
    model = Reader(None)
    asked = [
        (plain(passage), [Asked(said.text, "Key point here:") for said in passage[: len(TASKS)]])
        for passage in excerpts(PASSAGE_WORDS)
    ]
    return lambda: list(model.write(asked, " none"))


def chat(name: str) -> Work:
    model, cut = ChatModel(fetch(chat_model(name), None)), excerpts(EXCERPT_WORDS)

    def answer(asked: list[Request] | list[Question], tokens: int) -> Any:
        told = list(map(instruction_for, asked))
        return model.answer([Prompt(one.messages(), one.lines) for one in told], told[0].opening, tokens)

    requests = [
        Request(task, tuple(replace(one, marked=one is said) for one in passage), is_passage=True)
        for passage in excerpts(PASSAGE_WORDS)
        for said, task in zip(passage, TASKS, strict=False)
    ]
    questions = [Question("supports", excerpt, excerpt[0].text) for excerpt in cut]
    return lambda: (answer(requests, JSON_TOKENS), answer(questions, 0))


def bart() -> Work:
    """The peers' summariser, with all its chunks in one batch."""
    folder = fetch(chat_model("facebook/bart-large-cnn"), None)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(folder, dtype=torch.bfloat16).to("cuda")
    text = "".join(line for line, _ in plain(excerpts(WORDS + 1)[0]))
    chunks = torch.tensor(tokenizer(text, verbose=False).input_ids).split(CHUNK_TOKENS)
    ids = torch.nn.utils.rnn.pad_sequence(list(chunks), True, tokenizer.pad_token_id).to("cuda")
    mask = ids != tokenizer.pad_token_id
    return partial(model.generate, ids, attention_mask=mask, min_length=SUMMARY_TOKENS, max_length=SUMMARY_TOKENS)


def timed(load: Callable[[], Work]) -> Iterator[str]:
    gc.collect()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats()
    start = time.perf_counter()
    work = load()
    for step in (lambda: None, work, work):
        step()
        torch.cuda.synchronize()
        yield f"{time.perf_counter() - start:.1f}"
        start = time.perf_counter()
    yield f"{torch.cuda.max_memory_allocated() / 2**30:.1f}"


@patch("meetsum.engines.whisper.model.MAX_TOKENS", WINDOW_TOKENS)
@patch("meetsum.engines.seq2seq.MAX_ANSWER_TOKENS", LINE_TOKENS)
@patch("meetsum.engines.answering.MAX_ANSWER_TOKENS", LINE_TOKENS)
@patch("meetsum.engines.chat.MIN_YES", 0)
def report(loads: dict[str, Callable[[], Work]]) -> None:
    for name, load in loads.items():
        print("|", " | ".join([name, *timed(load)]), "|", flush=True)


if __name__ == "__main__":
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}\n")
    print("| Model | Loading, s | First run, s | Second run, s | Peak, GiB |\n|---|---|---|---|---|")
    report({load.__name__.replace("_", " "): load for load in (recogniser, spotter, smaller_writer, reader, bart)})
    report({name: partial(chat, name) for name in sys.argv[1:]})
