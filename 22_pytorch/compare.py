"""Times the installed operator beside PyTorch's eager and compiled forms of the same formula."""

from collections.abc import Callable

import torch
from snake_op import snake

ALPHA, CALLS = 1.5, 20


def eager(x: torch.Tensor) -> torch.Tensor:
    return x + torch.sin(ALPHA * x) ** 2 / ALPHA


def milliseconds(form: Callable[[torch.Tensor], torch.Tensor], x: torch.Tensor) -> float:
    """Python runs ahead of the GPU, so events around many calls time the kernels alone."""
    start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    torch.testing.assert_close(form(x), eager(x))  # The first call also compiles.
    form(x)
    start.record()
    for _ in range(CALLS):
        form(x)
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop)) / CALLS


def main() -> None:
    x = torch.randn(2**26, device="cuda")
    ours = milliseconds(lambda x: snake(x, ALPHA), x)
    print(f"{torch.cuda.get_device_name()}, 2^26 floats\n  {'our operator':14} {ours:.3f} ms")
    for name, form in (("eager", eager), ("torch.compile", torch.compile(eager))):
        theirs = milliseconds(form, x)
        print(f"  {name:14} {theirs:.3f} ms, so ours is {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    main()
