"""Where a model's files come from: a folder, or Hugging Face's hub through its own client."""

from dataclasses import dataclass
from pathlib import Path

from primer.errors import PrimerError, UsageError
from primer.gpt2 import libraries

OR_A_FOLDER = "A folder of your own goes after --folder."
LFS_POINTER = b"version https://git-lfs"  # what `git clone` leaves of a large file, without Git LFS


@dataclass(frozen=True)
class Folder:
    path: Path

    def __post_init__(self) -> None:
        if self.path.is_file():
            raise UsageError(f"{self.path} is a file. Name its folder: {self.path.parent}")
        if not self.path.is_dir():
            raise UsageError(f"there is no folder {self.path}.")
        if not (self.path / "config.json").exists():  # Training and the hub's cache nest models.
            inner = [*self.path.glob("*/config.json"), *self.path.glob("snapshots/*/config.json")]
            if inner:
                raise UsageError(f"{self} has no config.json. Did you mean {max(inner).parent}?")

    def __str__(self) -> str:
        return str(self.path)

    def find(self, name: str) -> Path | None:
        path = self.path / name
        if path.is_symlink() and not path.exists():
            raise UsageError(
                f"{path} is a link to {path.readlink()}, which is missing. To copy a model out of "
                "Hugging Face's cache, use cp -rL."
            )
        if not path.is_file():
            return None
        with path.open("rb") as file:
            if file.read(len(LFS_POINTER)) == LFS_POINTER:
                raise UsageError(
                    f"{path} is a Git LFS pointer, and not the file itself. Install Git LFS, and "
                    "run `git lfs pull` in that folder."
                )
        return path


@dataclass(frozen=True)
class Hub:
    model: str

    def __str__(self) -> str:
        return self.model

    def find(self, name: str) -> Path | None:
        """The client keeps what it has fetched, so only the first run needs a network."""
        hub, errors = libraries.load("huggingface_hub"), libraries.load("huggingface_hub.errors")
        try:
            if (kept := hub.try_to_load_from_cache(self.model, name)) is not None:
                return Path(kept) if isinstance(kept, str) else None  # It notes absent files too.
            return Path(hub.hf_hub_download(self.model, name))
        except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
            raise UsageError(
                f"Hugging Face has no public model named {self.model}. {OR_A_FOLDER}"
            ) from error
        except Exception as error:  # The client lets those of its own libraries through.
            absent = isinstance(error, errors.EntryNotFoundError)
            if absent and not isinstance(error, errors.LocalEntryNotFoundError):
                return None
            cause = str(error.__cause__ or error).strip().partition("\n")[0]
            raise PrimerError(
                f"could not fetch {name} of {self.model} from Hugging Face: {cause}\n"
                f"The first run needs a network. {OR_A_FOLDER}"
            ) from error


Source = Folder | Hub


def need(source: Source, name: str) -> Path:
    if found := source.find(name):
        return found
    raise UsageError(f"{source} has no {name}, so it is not a model that this can run.")
