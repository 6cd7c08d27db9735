"""The compiler flags that source needs beyond `nvcc FILE`, read from the source itself."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from primer import encoding
from primer.exercises import source

# curand_kernel.h is absent: cuRAND's device functions are all in that header.
_LIBRARY_OF_HEADER = {
    "cublas.h": "cublas",
    "cublas_v2.h": "cublas",
    "cublasLt.h": "cublasLt",
    "cudnn.h": "cudnn",
    "cufft.h": "cufft",
    "cufftXt.h": "cufft",
    "cusolverDn.h": "cusolver",
    "cusolverSp.h": "cusolver",
    "cusparse.h": "cusparse",
    "cusparse_v2.h": "cusparse",
    "nccl.h": "nccl",
    "nvrtc.h": "nvrtc",
}
# Programs include these libraries' headers without calling them, or call them without.
_LIBRARY_OF_CALL = {"curandCreateGenerator": "curand", "cuInit": "cuda"}

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*([<"])([^>"\n]+)', re.MULTILINE)
_STRING = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
_DEVICE_CODE = re.compile(r"\b__(?:global|device)__\b[^;{=]*\([^;{]*\{")
_DEVICE_LAMBDA = re.compile(r"\]\s*(?:__host__\s+)?__device__\b")
_DEVICE_FUNCTION = re.compile(r"\b__device__\b[^;{=(]*?(\w+)\s*\([^;{]*([;{])")
_CLUSTERS = re.compile(r"\b(this_cluster|__cluster_dims__|cudaLaunchAttributeClusterDimension)\b")
_EXTERN_VARIABLE = re.compile(r"\bextern\s+__(?:device|constant|managed)__\b[^;{(]*;")


def units_of(files: Iterable[Path], folders: Sequence[Path] = ()) -> list[str]:
    """Each unit is the text of one file and of the local headers that it includes. A file that
    cannot be read needs nothing here; the compiler will say what is wrong."""
    return ["\n".join(_with_headers(file, folders, set())) for file in files]


def includes_mpi(units: Iterable[str]) -> bool:
    return any("mpi.h" in _headers(source.without_comments(unit)) for unit in units)


def _headers(text: str) -> list[str]:
    return [name for _, name in _INCLUDE.findall(text)]


def flags(units: Iterable[str], emulated: bool = False) -> list[str]:
    texts = [source.without_comments(unit) for unit in units]
    headers = [name for text in texts for name in _headers(text)]
    codes = [_STRING.sub('""', text) for text in texts]
    libraries = [_LIBRARY_OF_HEADER[name] for name in headers if name in _LIBRARY_OF_HEADER]
    libraries += [
        library
        for call, library in _LIBRARY_OF_CALL.items()
        if any(re.search(rf"\b{call}(Host)?\s*\(", code) for code in codes)
    ]
    needed = [f"-l{library}" for library in dict.fromkeys(libraries)]
    if any(map(_launches_from_device, codes)):
        needed += ["-rdc=true", "-lcudadevrt"]
    elif len(codes) > 1 and any(map(_uses_device_code_elsewhere, codes)):
        needed.append("-rdc=true")
    if any(map(_DEVICE_LAMBDA.search, codes)):
        needed.append("--extended-lambda")
    if emulated:  # nvcc is told the real GPU's architecture.
        needed.append("-arch=sm_90" if any(map(_CLUSTERS.search, codes)) else "-arch=native")
    return needed


def _with_headers(file: Path, folders: Sequence[Path], seen: set[Path]) -> Iterator[str]:
    if not file.is_file() or file.resolve() in seen:
        return
    seen.add(file.resolve())
    try:
        text = encoding.decode(file.read_bytes(), errors="replace").lstrip("\ufeff")
    except OSError:
        return
    yield text
    for bracket, name in _INCLUDE.findall(source.without_comments(text)):
        searched = [file.parent, *folders] if bracket == '"' else folders
        found = (folder / name for folder in searched if os.path.isfile(folder / name))
        if header := next(found, None):
            yield from _with_headers(header, folders, seen)


def _launches_from_device(code: str) -> bool:
    return any("<<<" in _body(code, start.end()) for start in _DEVICE_CODE.finditer(code))


def _body(code: str, start: int) -> str:
    """From just after an opening brace to its partner."""
    depth = 1
    for brace in re.compile("[{}]").finditer(code, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return code[start : brace.start()]
    return code[start:]


def _uses_device_code_elsewhere(code: str) -> bool:
    functions = _DEVICE_FUNCTION.findall(code)
    defined = {name for name, end in functions if end == "{"}
    return any(name not in defined for name, _ in functions) or bool(_EXTERN_VARIABLE.search(code))
