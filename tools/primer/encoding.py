"""The one place where the bytes of a user's file become text."""

import json
import re


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Every line then ends in \\n."""
    return re.sub(r"\r?\r\n|\r", "\n", data.decode(json.detect_encoding(data), errors))
