"""snake(x, alpha): a fused CUDA kernel that behaves like one of PyTorch's own operators."""

from pathlib import Path
from typing import Any

import torch

torch.ops.load_library(next(Path(__file__).parent.glob("_C*.so")))
snake = torch.ops.primer.snake.default
snake_backward = torch.ops.primer.snake_backward.default


def save(ctx: Any, inputs: tuple[torch.Tensor, float], output: torch.Tensor) -> None:
    x, ctx.alpha = inputs
    ctx.save_for_backward(x)


def backward(ctx: Any, grad_y: torch.Tensor) -> tuple[torch.Tensor, None]:
    # The gradient of y.sum() arrives as a single 1, with strides of 0.
    return snake_backward(grad_y.contiguous(), ctx.saved_tensors[0], ctx.alpha), None


torch.library.register_autograd(snake, backward, setup_context=save)

# torch.compile runs a model on fake tensors, which have shapes and types but no memory.
torch.library.register_fake(snake, lambda x, alpha: torch.empty_like(x))
torch.library.register_fake(snake_backward, lambda grad_y, x, alpha: torch.empty_like(x))
