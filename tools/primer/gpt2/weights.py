"""A model's safetensors files, as floats in the order of 25_gpt2/model.h."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from primer.errors import UsageError
from primer.gpt2 import libraries
from primer.gpt2.config import Config, json_object
from primer.gpt2.files import Source, need


def layout(config: Config) -> Iterator[tuple[str, list[int]]]:
    """Each tensor's name, and its shape in the file."""
    width = config.width

    def part(name: str, *shape: int) -> list[tuple[str, list[int]]]:
        return [(f"{name}.weight", list(shape)), (f"{name}.bias", [shape[-1]])]

    yield "wte.weight", [config.vocabulary, width]
    yield "wpe.weight", [config.context, width]
    for layer in range(config.layers):
        yield from part(f"h.{layer}.ln_1", width)
        yield from part(f"h.{layer}.attn.c_attn", width, 3 * width)
        yield from part(f"h.{layer}.attn.c_proj", width, width)
        yield from part(f"h.{layer}.ln_2", width)
        yield from part(f"h.{layer}.mlp.c_fc", width, 4 * width)
        yield from part(f"h.{layer}.mlp.c_proj", 4 * width, width)
    yield from part("ln_f", width)


def _files(source: Source) -> list[Path]:
    if whole := source.find("model.safetensors"):
        return [whole]
    if not (index := source.find("model.safetensors.index.json")):
        raise UsageError(
            f"{source} has no model.safetensors. Weights in another form, such as "
            "pytorch_model.bin, can be loaded and saved again with transformers."
        )
    shards = json_object(index).get("weight_map")
    if not isinstance(shards, dict):
        raise UsageError(f"{index} has no weight_map.")
    return [need(source, name) for name in sorted(set(map(str, shards.values())))]


def _has_own_scorer(stored: dict[str, tuple[Any, str]]) -> bool:
    """Some files repeat the embedding as lm_head. Where the two differ, transformers uses both."""
    if "lm_head.weight" not in stored:
        return False
    scorer, embedding = (
        file.get_tensor(key) for file, key in (stored["lm_head.weight"], stored["wte.weight"])
    )
    return not libraries.load("numpy").array_equal(scorer, embedding, equal_nan=True)


class Weights:
    """Opening them checks every name, shape and type, so that no mistake waits for a build."""

    def __init__(self, source: Source, config: Config):
        safetensors = libraries.load("safetensors")
        stored: dict[str, tuple[Any, str]] = {}
        for path in _files(source):
            try:
                file = safetensors.safe_open(path, framework="numpy")
            except safetensors.SafetensorError as error:
                raise UsageError(  # In the hub's cache the name is a link, and the data elsewhere.
                    f"{path.name} of {source} is cut short or damaged ({error}). "
                    f"Delete {path.resolve()}, and fetch it again."
                ) from error
            keys = file.keys()
            stored |= {key.removeprefix("transformer."): (file, key) for key in keys}
        if "lm_head.weight" in stored:  # safetensors' save_model keeps only this of the two names.
            stored.setdefault("wte.weight", stored["lm_head.weight"])

        self._tensors = []
        for name, shape in layout(config):
            if name not in stored:
                raise UsageError(f"the weights of {source} lack {name}, which GPT-2 has.")
            file, key = stored[name]
            tensor = file.get_slice(key)
            if tensor.get_shape() != shape:
                raise UsageError(
                    f"{name} of {source} is {tensor.get_shape()}, and config.json implies {shape}."
                )
            if tensor.get_dtype() == "BF16":
                libraries.load("ml_dtypes")  # It teaches NumPy that type.
            elif tensor.get_dtype() not in ("F16", "F32", "F64"):
                raise UsageError(f"{name} of {source} is {tensor.get_dtype()}, and not floats.")
            self._tensors.append((name, file, key))
        if f"h.{config.layers}.ln_1.weight" in stored:
            raise UsageError(f"the weights of {source} have more layers than config.json says.")
        if _has_own_scorer(stored):
            raise UsageError(
                f"{source} is a variant of GPT-2 that the kernels do not compute: its "
                "lm_head.weight differs from wte.weight."
            )

    def __iter__(self) -> Iterator[memoryview]:
        numpy = libraries.load("numpy")
        for name, file, key in self._tensors:
            tensor = file.get_tensor(key)
            if name.startswith("h."):  # The file has a column for each output, and we want a row.
                tensor = tensor.T
            tensor = numpy.ascontiguousarray(tensor, dtype=numpy.float32)
            if not numpy.isfinite(tensor).all():
                raise UsageError(f"the weights are damaged: {name} holds NaN or infinity.")
            yield tensor.data.cast("B")
