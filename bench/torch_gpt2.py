"""Chapter 25's pass in PyTorch. Its shapes are fixed and its position is on the device, so that
it can be compiled whole and recorded in a graph."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional

HEAD = 64


class Gpt2:
    """`weights` is one array, in the order of 25_gpt2/model.h. A pass reads one of `tokens`, fills
    a row of `logits`, and writes the next token. `spelt_out` gives the compiler plain formulas in
    place of the libraries' fused calls."""

    def __init__(
        self, weights: Any, layers: int, heads: int, tokens: Any, logits: Any, spelt_out: bool
    ):
        (length, vocabulary), width = logits.shape, heads * HEAD
        at = 0

        def take(*shape: int) -> Any:
            nonlocal at
            first, at = at, at + torch.Size(shape).numel()
            return weights[first:at].view(shape).clone()

        def norm() -> tuple[Any, Any]:
            return take(width), take(width)

        def linear(rows: int, cols: int) -> tuple[Any, Any]:
            return take(rows * width, cols * width), take(rows * width)

        self.of_token, self.of_position = take(vocabulary, width), take(length, width)
        self.layers = [
            (norm(), linear(3, 1), linear(1, 1), norm(), linear(4, 1), linear(1, 4))
            for _ in range(layers)
        ]
        self.last_norm = norm()
        self.keys, self.values = (
            [weights.new_zeros(1, heads, length, HEAD) for _ in range(layers)] for _ in range(2)
        )
        self.places = torch.arange(length, device=weights.device)
        self.position = self.places.new_zeros(1)
        self.tokens, self.logits, self.spelt_out = tokens, logits, spelt_out

    def linear(self, x: Any, weights: Any, bias: Any) -> Any:
        return x @ weights.t() + bias if self.spelt_out else functional.linear(x, weights, bias)

    def attend(self, query: Any, keys: Any, values: Any, mask: Any) -> Any:
        if self.spelt_out:
            return torch.softmax(query @ keys.mT / HEAD**0.5 + mask, dim=-1) @ values
        return functional.scaled_dot_product_attention(query, keys, values, mask)

    def one_pass(self) -> None:
        position = self.position
        x = self.of_token[self.tokens[position]] + self.of_position[position]
        width = x.shape[1:]
        mask = torch.where(self.places <= position, 0, -torch.inf).to(x.dtype).view(1, 1, 1, -1)
        for layer, keys, values in zip(self.layers, self.keys, self.values, strict=True):
            first_norm, split, merge, second_norm, widen, narrow = layer
            made = self.linear(functional.layer_norm(x, width, *first_norm), *split)
            query, key, value = made.view(3, 1, -1, 1, HEAD)
            keys.index_copy_(2, position, key)
            values.index_copy_(2, position, value)
            x = x + self.linear(self.attend(query, keys, values, mask).reshape(1, -1), *merge)
            wide = self.linear(functional.layer_norm(x, width, *second_norm), *widen)
            x = x + self.linear(functional.gelu(wide, approximate="tanh"), *narrow)
        logits = (functional.layer_norm(x, width, *self.last_norm) @ self.of_token.t()).float()
        self.logits.index_copy_(0, position, logits)
        position += 1
        self.tokens.index_copy_(0, position, logits.argmax(dim=1).int())

    def writer(self, one_pass: Callable[[], object]) -> Callable[[], None]:
        def write_text() -> None:
            self.position.zero_()
            for _ in range(len(self.logits)):
                one_pass()

        return write_text

    def recorded(self, one_pass: Callable[[], object]) -> Callable[[], None]:
        """The same through a graph. Compiling and tuning happen in the passes before it is made."""
        aside, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        aside.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(aside):
            for _ in range(3):
                self.position.zero_()
                one_pass()
        torch.cuda.current_stream().wait_stream(aside)
        with torch.cuda.graph(graph):
            one_pass()
        return self.writer(graph.replay)
