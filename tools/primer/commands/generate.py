"""primer generate: GPT-2 continues a prompt, with chapter 25's kernels."""

import argparse
import contextlib
import sys
from pathlib import Path

from primer import backend, interruptions, paths
from primer.cli import Subparsers
from primer.commands.run import choose_checks
from primer.console import say
from primer.errors import UsageError
from primer.gpt2 import config, files, libraries, program, text
from primer.gpt2.weights import Weights
from primer.programs import Sources, compiled

SOURCE = paths.ROOT / "25_gpt2" / "generate.cu"


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "generate",
        help="continue a prompt with GPT-2, on chapter 25's kernels",
        description="Prints the prompt, and then the likeliest token, again and again. The first "
        "run fetches the model (550 MB) from Hugging Face.",
    )
    parser.add_argument(
        "prompt", nargs="?", default="", help="in quotes; after -- if it begins with a dash"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--model",
        default="openai-community/gpt2",
        metavar="NAME",
        help="a GPT-2 on Hugging Face (default: %(default)s)",
    )
    where.add_argument("--folder", type=Path, metavar="DIR", help="a model that you have already")
    parser.add_argument(
        "--tokens", type=int, default=20, metavar="N", help="the most to add (default: 20)"
    )
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=program.FORMATS,
        default="fp32",
        help="of the weights and the cache on the device (default: fp32)",
    )
    parser.add_argument(
        "--logits", type=Path, metavar="FILE", help="save every position's logits in a new .npy"
    )
    parser.add_argument("--fast", action="store_true", help="skip the emulator's checks")
    parser.add_argument("--device", type=int, default=0, metavar="N", help="which GPU to use")
    backend.add_option(parser)
    parser.set_defaults(handler=generate)


def check_usage(args: argparse.Namespace) -> None:
    if not args.prompt:
        raise UsageError(f'the prompt is empty. Try `{paths.command()} generate "The sky is"`.')
    try:
        args.prompt.encode()
    except UnicodeEncodeError as error:
        raise UsageError("the prompt is not valid text in this terminal's encoding.") from error
    if args.tokens < 1:
        raise UsageError(f"--tokens {args.tokens} is too few: it must be at least 1.")
    if args.logits and args.logits.exists():
        raise UsageError(f"{args.logits} exists already. Name a new file for the logits.")
    if args.logits and not args.logits.parent.is_dir():
        raise UsageError(f"there is no folder {args.logits.parent} for the logits.")


def save_logits(raw: Path, vocabulary: int, destination: Path) -> None:
    numpy = libraries.load("numpy")
    with destination.open("xb") as file:
        numpy.save(file, numpy.fromfile(raw, numpy.float32).reshape(-1, vocabulary))


def generate(args: argparse.Namespace) -> int:
    check_usage(args)
    source: files.Source = files.Folder(args.folder) if args.folder else files.Hub(args.model)
    client = [] if args.folder else ["huggingface_hub"]
    libraries.require(*client, "numpy", "safetensors", "tokenizers")
    # The small files come first, so that no mistake in them has to wait for the weights.
    model = config.read(source)
    tokenizer = text.load_tokenizer(source)
    prompt = text.encode(tokenizer, args.prompt, model)
    wanted = min(args.tokens, model.context + 1 - len(prompt))
    if wanted < args.tokens:
        say(f"The context of {model.context} tokens leaves room to add {wanted}.")
    chosen = backend.choose(args.backend)
    weights = Weights(source, model)

    chosen.announce()
    flags = choose_checks(args.fast, chosen)
    if chosen.name == "emulator" and not flags:
        say("The emulator checks every access, which is slow here. --fast skips that.")
    interruptions.treat_as_ctrl_c()
    with compiled(Sources([SOURCE]), chosen, ["-O2", *flags]) as built:
        raw = built.with_name("logits")
        arguments = [f"--device={args.device}", *([f"--output={raw}"] if args.logits else [])]
        asked = program.request(model, args.format, prompt, wanted)
        with contextlib.closing(program.tokens(built, arguments, asked, weights)) as tokens:
            opening = args.prompt
            for piece in text.decode(tokenizer, (t for t in tokens if t != model.stop)):
                sys.stdout.write(opening + piece)
                sys.stdout.flush()
                opening = ""
        print()
        if args.logits:
            save_logits(raw, model.vocabulary, args.logits)
    return 0
