"""Between text and tokens, with the model's own tokenizer."""

from collections.abc import Iterable, Iterator
from typing import Any

from primer.errors import UsageError
from primer.gpt2 import libraries
from primer.gpt2.config import Config, json_object
from primer.gpt2.files import Source

END_OF_TEXT = "<|endoftext|>"


def _add_whole_tokens(tokenizer: Any, source: Source) -> None:
    """Those that are never split. A tokenizer.json lists them itself, and vocab.json does not."""
    if tokenizer.token_to_id(END_OF_TEXT) is not None:
        tokenizer.add_special_tokens([END_OF_TEXT])
    if listed := source.find("added_tokens.json"):
        added = json_object(listed)
        tokenizer.add_tokens(sorted(added, key=added.__getitem__))
        if any(tokenizer.token_to_id(word) != number for word, number in added.items()):
            raise ValueError("the numbers in added_tokens.json do not continue vocab.json")


def load_tokenizer(source: Source) -> Any:
    tokenizers = libraries.load("tokenizers")
    whole = source.find("tokenizer.json")
    parts = [] if whole else [source.find("vocab.json"), source.find("merges.txt")]
    if None in parts:
        raise UsageError(
            f"{source} has no tokenizer.json, nor vocab.json with merges.txt. Saving a model does "
            "not save its tokenizer: call the tokenizer's save_pretrained too."
        )
    try:
        if whole:
            tokenizer = tokenizers.Tokenizer.from_buffer(whole.read_bytes())
        else:
            tokenizer = tokenizers.ByteLevelBPETokenizer(*map(str, parts))
            _add_whole_tokens(tokenizer, source)
    except Exception as error:  # The library has no class of its own.
        raise UsageError(f"the tokenizer of {source} is damaged: {error}") from error
    tokenizer.no_truncation()  # Training can leave these two set in the file.
    tokenizer.no_padding()
    return tokenizer


def encode(tokenizer: Any, prompt: str, config: Config) -> list[int]:
    tokens: list[int] = tokenizer.encode(prompt).ids
    if len(tokens) > config.context:
        raise UsageError(
            f"the prompt has {len(tokens)} tokens, and the model's context holds {config.context}."
        )
    if not tokens or max(tokens) >= config.vocabulary:
        raise UsageError("the tokenizer does not fit the model's vocabulary.")
    return tokens


def decode(tokenizer: Any, tokens: Iterable[int]) -> Iterator[str]:
    """Piece by piece. A token can end within a character, which then waits for its other bytes."""
    waiting: list[int] = []
    for token in tokens:
        waiting.append(token)
        if not (piece := tokenizer.decode(waiting, skip_special_tokens=False)).endswith("\ufffd"):
            waiting.clear()
            yield piece
    yield tokenizer.decode(waiting, skip_special_tokens=False)
