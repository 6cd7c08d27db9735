"""Hugging Face's libraries and NumPy, which only `primer generate` needs."""

import importlib
import importlib.util
import shlex
import sys
from typing import Any

from primer.errors import Unavailable


def require(*names: str) -> None:
    """Names all that are missing at once, with the line that installs them."""
    if missing := [name for name in names if not importlib.util.find_spec(name)]:
        line = shlex.join([sys.executable, "-m", "pip", "install", *missing])
        raise Unavailable(
            f"this needs {', '.join(missing)}. Install with:\n    {line}\n"
            "If pip refuses, first run: python3 -m venv .venv && . .venv/bin/activate"
        )


def load(name: str) -> Any:
    require(name.partition(".")[0])
    return importlib.import_module(name)
