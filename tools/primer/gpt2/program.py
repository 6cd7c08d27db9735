"""Feeds 25_gpt2/generate.cu, and collects the tokens that it chooses."""

import contextlib
import struct
import subprocess
from collections.abc import Generator, Iterable
from pathlib import Path

from primer import interruptions
from primer.console import say
from primer.errors import PrimerError
from primer.gpt2.config import Config
from primer.programs import shell_code

FORMATS = ("fp32", "bf16")  # in the order of common/formats.h


def request(config: Config, format_name: str, prompt: list[int], wanted: int) -> bytes:
    """The program's `Request`, and the prompt."""
    shape = (config.layers, config.heads, config.vocabulary, config.context)
    numbers = (FORMATS.index(format_name), *shape, len(prompt), wanted, config.stop, *prompt)
    return struct.pack(f"{len(numbers)}i", *numbers)


def tokens(
    program: Path, arguments: list[str], asked: bytes, weights: Iterable[memoryview]
) -> Generator[int, None, None]:
    pipe = subprocess.PIPE
    with interruptions.child([program, *arguments], stdin=pipe, stdout=pipe) as process:
        assert process.stdin and process.stdout
        try:
            with contextlib.suppress(BrokenPipeError):  # It has stopped, and has said why.
                process.stdin.write(asked)
                process.stdin.writelines(weights)
                process.stdin.flush()
            for line in map(bytes.decode, process.stdout):
                if line.startswith("token "):
                    yield int(line.removeprefix("token "))
                else:
                    say(line.rstrip())
            if code := shell_code(program, process.wait()):
                failure = PrimerError("the model stopped; see above.")
                failure.exit_code = code
                raise failure
        finally:
            process.kill()
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
