"""Between text and tokens, with the model's own tokenizer."""

from collections.abc import Iterable, Iterator
from typing import Any

from primer.errors import UsageError
from primer.gpt2 import libraries
from primer.gpt2.config import Config
from primer.gpt2.files import Source


def load_tokenizer(source: Source) -> Any:
    tokenizers = libraries.load("tokenizers")
    whole = source.find("tokenizer.json")
    parts = [] if whole else [source.find("vocab.json"), source.find("merges.txt")]
    if None in parts:
        raise UsageError(f"{source} has no tokenizer.json, nor vocab.json with merges.txt.")
    try:
        if not whole:
            return tokenizers.ByteLevelBPETokenizer(*map(str, parts))
        tokenizer = tokenizers.Tokenizer.from_buffer(whole.read_bytes())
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
