"""primer editor: lets clangd read the CUDA in a folder of the user's own, with no toolkit."""

import argparse
from pathlib import Path

from primer import editor, files
from primer.cli import Subparsers
from primer.console import say
from primer.errors import UsageError


def register(commands: Subparsers) -> None:
    parser = commands.add_parser(
        "editor",
        help="set up your own project for clangd, with no CUDA toolkit",
        description=f"Writes {editor.SETTINGS} into a folder, unless it has one. The course and "
        "work/ are set up already.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the top of your project")
    parser.add_argument(
        "-I",
        dest="folders",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="a folder of the project's headers",
    )
    parser.add_argument(
        "-D",
        dest="macros",
        action="append",
        default=[],
        metavar="NAME[=VALUE]",
        help="a macro that the project's build defines",
    )
    parser.set_defaults(handler=set_up)


def set_up(args: argparse.Namespace) -> int:
    for folder in (args.folder, *args.folders):
        if not folder.is_dir():
            raise UsageError(f"there is no folder {folder}.")
    file, wanted = (
        args.folder / editor.SETTINGS,
        editor.settings(args.folders, args.macros).encode(),
    )
    if not files.create(file, wanted) and file.read_bytes() != wanted:
        say(f"{file} is left as it is. Add this to its end, or delete it and try again:")
        print(f"---\n{wanted.decode()}", end="")
        return 1
    say(f"clangd can now read the CUDA in {args.folder.resolve()}. Restart it, if it is running.")
    return 0
