"""PyTorch's way to do each benchmarked operation, on the benchmark's own buffers.

`Case::torchPeer` names a function here. It gets the pointers and sizes, and returns the
work to time. Where PyTorch can write into existing output it does. Elsewhere it takes a block
from its own cache, and `collect` copies the result out, untimed.
"""

import ctypes
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch_gpt2 import Gpt2

Work = Callable[[], object]
uncollected: list[tuple[Any, Any]] = []  # the latest result, and the buffer where it belongs


def on_device(pointer: int, *shape: int, dtype: str = "<f4") -> Any:
    """`dtype` is spelt as in NumPy: "<i4" for int, "|u1" for bytes."""
    interface = {"shape": shape, "typestr": dtype, "data": (pointer, False), "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device="cuda")


def in_format(pointer: int, bfloat16: int, *shape: int) -> Any:
    """NumPy has no name for bfloat16, so that goes by way of 16-bit integers."""
    if bfloat16:
        return on_device(pointer, *shape, dtype="<i2").view(torch.bfloat16)
    return on_device(pointer, *shape)


def for_collection(compute: Work, out: Any) -> Work:
    def work() -> None:
        uncollected.clear()
        uncollected.append((compute(), out))

    uncollected.clear()
    return work


def collect(_pointers: Any, _sizes: Any) -> Work:
    """{}, {}: delivers PyTorch's result, if it was the last to run."""

    def work() -> None:
        for result, out in uncollected:
            out.copy_(result)
        uncollected.clear()

    return work


def on_host(pointer: int, n: int) -> Any:
    return torch.frombuffer((ctypes.c_float * n).from_address(pointer), dtype=torch.float32)


def milliseconds(work: Work) -> float:
    """The time of a second run, to choose between ways of doing the same thing."""
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    work()
    start.record()
    work()
    stop.record()
    stop.synchronize()
    return float(start.elapsed_time(stop))


def add(pointers: Any, sizes: Any) -> Work:
    """{a, b, c}, {rows, columns}"""
    a, b, c = (on_device(pointers[i], sizes[0], sizes[1]) for i in range(3))
    return lambda: torch.add(a, b, out=c)


def total(pointers: Any, sizes: Any) -> Work:
    """{values, result}, {n}"""
    values, result = on_device(pointers[0], sizes[0]), on_device(pointers[1], 1)[0]
    return lambda: torch.sum(values, dim=0, out=result)


def transpose(pointers: Any, sizes: Any) -> Work:
    """{in, out}, {rows, columns} of `in`"""
    turned = on_device(pointers[0], sizes[0], sizes[1]).t()
    out = on_device(pointers[1], sizes[1], sizes[0])
    return lambda: out.copy_(turned)


def matmul(pointers: Any, sizes: Any) -> Work:
    """{a, b, c}, {m, n, k}, all row-major"""
    torch.set_float32_matmul_precision("highest")  # no TF32
    m, n, k = sizes[0], sizes[1], sizes[2]
    a, b = on_device(pointers[0], m, k), on_device(pointers[1], k, n)
    c = on_device(pointers[2], m, n)
    return lambda: torch.mm(a, b, out=c)


def convolve(pointers: Any, sizes: Any) -> Work:
    """{picture, weights, out}, {rows, columns, radius}"""
    picture, out = (on_device(pointers[i], 1, 1, sizes[0], sizes[1]) for i in (0, 2))
    side, padding, one = 2 * sizes[2] + 1, (sizes[2], sizes[2]), (1, 1)
    weights = on_device(pointers[1], 1, 1, side, side)
    options = {"groups": 1, "benchmark": True, "deterministic": False, "allow_tf32": False}
    depthwise = torch.ops.aten._conv_depthwise2d.out
    ways: list[Work] = [
        lambda: torch.cudnn_convolution(picture, weights, padding, one, one, **options, out=out),
        lambda: depthwise(picture, weights, (side, side), None, one, padding, one, out=out),
    ]
    return min(ways, key=milliseconds)


def host_add(pointers: Any, sizes: Any) -> Work:
    """{h_a, h_b, h_c (all pinned), d_a, d_b, d_c}, {n}"""
    h_a, h_b, h_c = (on_host(pointers[i], sizes[0]) for i in range(3))
    a, b, c = (on_device(pointers[i], sizes[0]) for i in range(3, 6))

    def work() -> None:
        a.copy_(h_a, non_blocking=True)
        b.copy_(h_b, non_blocking=True)
        h_c.copy_(torch.add(a, b, out=c), non_blocking=True)

    return work


def snake(pointers: Any, sizes: Any) -> Work:
    """{x, y}, {n, whether to compile}"""
    x, y = (on_device(pointers[i], sizes[0]) for i in range(2))

    def formula(x: Any, y: Any) -> None:
        torch.add(x, torch.sin(1.5 * x) ** 2 / 1.5, out=y)

    form = torch.compile(formula, fullgraph=True) if sizes[1] else formula
    return lambda: form(x, y)


def linear(pointers: Any, sizes: Any) -> Work:
    """{a, b, c}, {m, n, k}: c = a times b transposed, in bfloat16"""
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False  # sums in float
    m, n, k = sizes[0], sizes[1], sizes[2]
    a, b = in_format(pointers[0], True, m, k), in_format(pointers[1], True, n, k).t()
    c = in_format(pointers[2], True, m, n)
    return lambda: torch.mm(a, b, out=c)


def softmax(pointers: Any, sizes: Any) -> Work:
    """{x, y}, {rows, columns, whether in bfloat16, whether to compile}"""
    x, y = (in_format(pointers[i], sizes[2], sizes[0], sizes[1]) for i in range(2))

    def formula(x: Any) -> Any:
        return torch.softmax(x, dim=1)

    form = torch.compile(formula, fullgraph=True, dynamic=False) if sizes[3] else formula
    return for_collection(lambda: form(x), y)


def layer_norm(pointers: Any, sizes: Any) -> Work:
    """{x, y, gain, bias}, {rows, columns, whether in bfloat16, whether to compile}"""
    x, y = (in_format(pointers[i], sizes[2], sizes[0], sizes[1]) for i in range(2))
    gain, bias = (in_format(pointers[i], sizes[2], sizes[1]) for i in range(2, 4))

    def formula(x: Any, gain: Any, bias: Any) -> Any:
        return torch.nn.functional.layer_norm(x, gain.shape, gain, bias, eps=1e-5)

    form = torch.compile(formula, fullgraph=True, dynamic=False) if sizes[3] else formula
    return for_collection(lambda: form(x, gain, bias), y)


def attention(pointers: Any, sizes: Any) -> Work:
    """{q, k, v, out}, {sequences, heads, length, head size, whether causal, whether by cuDNN}"""
    q, k, v, out = (in_format(pointers[i], True, *sizes[:4]) for i in range(4))
    causal = bool(sizes[4])
    back_end = SDPBackend.CUDNN_ATTENTION if sizes[5] else SDPBackend.FLASH_ATTENTION

    def compute() -> Any:
        with sdpa_kernel(back_end):
            return torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal)

    compute()  # A back end that this GPU lacks fails here.
    return for_collection(compute, out)


def gpt2(pointers: Any, sizes: Any) -> Work:
    """{weights in bfloat16, tokens, logits}, {weights, layers, heads, vocabulary, length, way}.
    The ways are 0 eager, 1 that in a graph, and 2 compiled and in a graph."""
    count, layers, heads, vocabulary, length, way = sizes[:6]
    weights = in_format(pointers[0], True, count)
    tokens = on_device(pointers[1], length + 1, dtype="<i4")
    logits = on_device(pointers[2], length, vocabulary)
    model = Gpt2(weights, layers, heads, tokens, logits, spelt_out=way == 2)
    if way == 2:
        # So tuned, the compiler writes its own kernels for a matrix times a vector. Each option
        # helps on an H200, and plain formulas compile to a faster pass than the fused calls do.
        wanted = ("coordinate_descent_tuning", "max_autotune", "triton.enable_pdl")
        options = {name: True for name in wanted if name in torch._inductor.list_options()}
        return model.recorded(
            torch.compile(model.one_pass, fullgraph=True, dynamic=False, options=options)
        )
    return model.recorded(model.one_pass) if way else model.writer(model.one_pass)
