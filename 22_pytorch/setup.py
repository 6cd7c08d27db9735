"""Builds the operator: pip install --no-build-isolation ./22_pytorch"""

from setuptools import setup

try:
    from torch.utils.cpp_extension import BuildExtension, CUDAExtension
except ImportError:
    raise SystemExit(
        "This needs PyTorch 2.10 or later, and pip's flag --no-build-isolation to find it.\n"
        "Install it: python3 -m pip install torch setuptools wheel"
    ) from None

OLDEST_TORCH = "-DTORCH_TARGET_VERSION=0x020a000000000000"  # 2.10

operator = CUDAExtension(
    "snake_op._C",
    ["package/operator.cu"],
    depends=["snake.cuh"],
    extra_compile_args={"cxx": [], "nvcc": ["-O3", "-DUSE_CUDA", OLDEST_TORCH]},
    py_limited_api=True,
)
setup(
    name="snake-op",
    version="1.0",
    packages=["snake_op"],
    # A folder named snake_op would hide the installed package from a script beside it.
    package_dir={"snake_op": "package"},
    install_requires=["torch>=2.10"],
    ext_modules=[operator],
    cmdclass={"build_ext": BuildExtension},
)
