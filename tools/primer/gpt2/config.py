"""A model's config.json, and whether chapter 25's kernels compute what it describes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from primer.errors import UsageError
from primer.gpt2.files import Source, need

HEAD = 64  # as in 25_gpt2/model.h
MOST_HEADS = 25  # as in 25_gpt2/forward.h

# What the kernels take for granted. The first value is also what an absent key means.
FIXED: dict[str, list[object]] = {
    "activation_function": ["gelu_new", "gelu_pytorch_tanh", "gelu_fast"],  # all one formula
    "layer_norm_epsilon": [1e-5],
    "scale_attn_weights": [True],
    "scale_attn_by_inverse_layer_idx": [False],
    "add_cross_attention": [False],
    "tie_word_embeddings": [True],
    "architectures": [None, ["GPT2LMHeadModel"], ["GPT2Model"], ["GPT2DoubleHeadsModel"]],
}


@dataclass(frozen=True)
class Config:
    layers: int
    heads: int
    vocabulary: int
    context: int
    stop: int  # the token that ends a text, or -1

    @property
    def width(self) -> int:
        return self.heads * HEAD


def json_object(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except ValueError as error:
        raise UsageError(f"{path} is not valid JSON: {error}") from error
    if not isinstance(found, dict):
        raise UsageError(f"{path} should hold a JSON object.")
    return found


def read(source: Source) -> Config:
    path = need(source, "config.json")
    found = json_object(path)
    if (kind := found.get("model_type")) != "gpt2":
        raise UsageError(f"{source} has the architecture {kind!r}, and this runs only 'gpt2'.")

    def size(key: str, default: int) -> int:
        value = found.get(key, default)
        if type(value) is not int or not 0 < value <= 1 << 24:
            raise UsageError(f"{path}: {key} is {value!r}, and must be from 1 to 2^24.")
        return value

    heads, width = size("n_head", 12), size("n_embd", 768)
    if width != heads * HEAD or heads > MOST_HEADS:
        raise UsageError(
            f"{source} has {heads} heads of {width / heads:g} numbers, and the kernels take up to "
            f"{MOST_HEADS} heads of {HEAD}."
        )
    fixed: dict[str, list[object]] = {**FIXED, "n_inner": [None, 4 * width]}
    for key, allowed in fixed.items():
        if found.get(key, allowed[0]) not in allowed:
            usual = next(value for value in allowed if value is not None)
            raise UsageError(
                f"{source} is a variant of GPT-2 that the kernels do not compute: its {key} is "
                f"{json.dumps(found[key])}, and not {json.dumps(usual)}."
            )
    vocabulary, stop = size("vocab_size", 50257), found.get("eos_token_id")
    stop = stop if type(stop) is int and 0 <= stop < vocabulary else -1
    return Config(size("n_layer", 12), heads, vocabulary, size("n_positions", 1024), stop)
