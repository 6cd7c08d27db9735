"""Answers to a prefix-sum exercise, of the kinds that a class really hands in."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "grading" / "release_1" / "scan"
RIGHT = (FOLDER / "solution.cu").read_text()
HEAD = "void scan(const int *x, int *out, size_t n) {"
KERNELS, _, BODY = RIGHT.partition(HEAD)

INDEX = "size_t i = blockIdx.x * 256 + threadIdx.x;"
GRID = "<<<(n + 255) / 256, 256>>>"
COPY = f"__global__ void copy(const int *a, int *b, size_t n) {{ {INDEX} if (i < n) b[i] = a[i]; }}"


def answer(body, before=""):
    """`onDevice` is the solution under another name, and `copy` a kernel."""
    on_device = f"{HEAD}{BODY}".replace("scan(", "onDevice(")
    library = "#include <stdio.h>\n#include <stdlib.h>\n"
    return f"{library}{KERNELS}{on_device}\n{COPY}\n{before}\n{HEAD}\n{body}\n}}\n"


def fetch(array, to="h"):
    return f"int *{to} = (int *)malloc(n * 4); cudaMemcpy({to}, {array}, n * 4, cudaMemcpyDefault);"


def through(memory, declare):
    """Kernels carry the data to and from a loop on the host."""
    return (
        f"{declare} copy{GRID}(x, {memory}, n); cudaDeviceSynchronize();"
        f"for (size_t i = 1; i < n; i++) {memory}[i] += {memory}[i - 1];"
        f"copy{GRID}({memory}, out, n); cudaDeviceSynchronize();"
    )


LEFTOVER_COPY = answer(f"onDevice(x, out, n); {fetch('out')} free(h);")
HOST_LOOP_ON_MANAGED = answer(
    through("m", "int *m; cudaMallocManaged(&m, n * 4);") + "cudaFree(m);"
)
ONLY_COPIES = answer(f"copy{GRID}(x, out, n);")
ONE_THREAD = answer(
    "serial<<<1, 32>>>(x, out, n);",
    "__global__ void serial(const int *x, int *out, size_t n) {"
    "if (threadIdx.x) return; int s = 0; for (size_t i = 0; i < n; i++) out[i] = s += x[i]; }",
)
WASTEFUL = answer(
    f"each{GRID}(x, out, n);",
    f"__global__ void each(const int *x, int *out, size_t n) {{ {INDEX} if (i >= n) return;"
    "int s = 0; for (size_t j = 0; j <= i; j++) s += x[j]; out[i] = s; }",
)
RENAMED = RIGHT.replace("blockScan", "first").replace("sums", "totals")
OWN_HEADER = {"scan.cu": f'#include "kernels.cuh"\n{HEAD}{BODY}', "kernels.cuh": KERNELS}

RELEASE_CLASS = {
    "studenta_101_9001_scan.cu": RIGHT,
    "studentb_LATE_102_9002_scan.cu": ONLY_COPIES,
    "studentc_103_9003_scan.cu": LEFTOVER_COPY,
    "studentd_104_9004_essay.pdf": "%PDF",
}
