"""Reads the command line and hands over to a subcommand.

A subcommand's parser names its function with `set_defaults(handler=...)`. One that passes the words
after `--` on to another program also sets `passed=[]`, and finds them in `args.passed`.
"""

import argparse
import importlib
import io
import os
import pkgutil
import sys
from typing import TYPE_CHECKING, Any

from primer import commands, paths
from primer.console import say
from primer.errors import PrimerError

if TYPE_CHECKING:
    Subparsers = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Subparsers = Any

INTERRUPTED = 130


def make_parser(command: str = "") -> argparse.ArgumentParser:
    """If `command` is one of ours, the others are left out, since importing them takes time."""
    parser = argparse.ArgumentParser(
        prog="primer",
        description="Learn and teach CUDA C, with or without a GPU.",
        epilog=f"Begin with `{paths.first_step()}`. `primer COMMAND --help` describes a command.",
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [command] if command in names else names:
        importlib.import_module(f"{commands.__name__}.{name}").register(subparsers)
    return parser


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(
            stream, io.TextIOWrapper
        ):  # A name that the terminal cannot show is no crash.
            stream.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if argv is None else argv
    if words[:1] == ["help"]:  # `help run` means `run --help`, as it does for git.
        words = [*words[1:2], "--help"]
    split = words.index("--") if "--" in words else len(words)
    parser = make_parser(*words[:1])
    args, unknown = parser.parse_known_args(words[:split])
    if hasattr(args, "passed"):
        args.passed = words[split + 1 :]
        if hasattr(args, "what") and not any(word.startswith("-") for word in unknown):
            args.what += unknown  # As in `run a.cu -I include b.cu`.
        elif unknown:
            example = next((word for word in unknown if word.startswith("-")), unknown[0])
            parser.error(f"unknown option {example}. The program's own go after --: `-- {example}`")
    else:
        args = parser.parse_args(words)
    if not hasattr(args, "handler"):
        parser.print_help(sys.stderr)
        return 2
    try:
        code = int(args.handler(args))
        sys.stdout.flush()
        return code
    except PrimerError as error:
        say(f"primer: error: {error}")
        return error.exit_code
    except BrokenPipeError:  # as in `primer list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        say(f"primer: error: {error}")
        return 1
    except KeyboardInterrupt:
        say("\nprimer: interrupted")
        return INTERRUPTED
