"""Reads a CSV file as a spreadsheet saves it, and writes one that a spreadsheet opens safely."""

from __future__ import annotations

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from primer import encoding
from primer.errors import UsageError
from primer.grading import text

SEPARATORS = ",;\t|"
ROWS_ABOVE = 20  # Of titles and notes, before the headings.

# Where a spreadsheet starts a formula. In many countries it also splits cells at a semicolon.
_FORMULA = re.compile(r"(^|;)(?=[\s\"]*[-=+@＝＋－＠])")


def key(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", heading.casefold()))


@dataclass(frozen=True)
class Row:
    where: str  # The file and the line.
    cells: list[str]
    keys: list[str]

    def get(self, *names: str) -> str:
        """The first of these columns that is filled in."""
        found = (self.cells[self.keys.index(name)] for name in names if name in self.keys)
        return next(filter(None, found), "")

    @contextlib.contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise UsageError(f"{self.where}: {text.shown_name(str(error))}") from None


@dataclass(frozen=True)
class Table:
    headings: list[str]
    keys: list[str]
    rows: list[Row]


def load(path: Path) -> str:
    try:
        data = path.read_bytes()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise UsageError(f"{path} is a workbook. Save it as CSV UTF-8.")
        return encoding.decode(data)
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise UsageError(f"{path} is not in UTF-8. Save it as CSV UTF-8.") from None


def parse(name: str, contents: str, known: Collection[str], expected: str) -> Table:
    """The headings are the row, and the separator the one, that show the most `known` columns."""
    lines = contents.replace("\0", "").rstrip("\x1a").split("\n")
    choices = (
        (len({*map(key, cells)}.intersection(known)), -start, -SEPARATORS.index(separator), cells)
        for start, line in enumerate(lines[:ROWS_ABOVE])
        for separator in SEPARATORS
        for cells in csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)
    )
    recognised, start, separator, headings = max(choices, default=(0, 0, 0, []))
    if not recognised:
        raise UsageError(f"{name} has no row of headings. {expected}")
    keys = [key(heading) for heading in headings]
    below = io.StringIO("\n".join(line.rstrip(" ") for line in lines[1 - start :]))
    reader = csv.reader(below, delimiter=SEPARATORS[-separator], skipinitialspace=True, strict=True)
    rows, where = [], f"{name}:{2 - start}"
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells[len(keys) :]):
                raise csv.Error("it has more cells than there are headings")
            if any(cells) and [*map(key, cells)] != keys:
                rows.append(Row(where, (cells + [""] * len(keys))[: len(keys)], keys))
            where = f"{name}:{reader.line_num + 2 - start}"
    except csv.Error as error:
        raise UsageError(
            f"{where}: {error}. Check the quotes and separators in this row."
        ) from None
    return Table([heading.strip() for heading in headings], keys, rows)


def number(cell: str) -> float:
    """With a decimal point or a decimal comma."""
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-").replace(" ", "").removeprefix("'")
    plain = re.sub(r",(?=\d{3}\.\d+$)|\.(?=\d{3},\d+$)", "", plain)  # Before the thousands.
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise ValueError(f"'{cell}' can be read in two ways. Write it with a point, or no comma")
    if not re.fullmatch(r"[-+]?(\d{1,9}[.,]?\d*|[.,]\d+)([eE][-+]?0?\d)?", plain):
        raise ValueError(f"'{cell}' is not a number")
    return float(plain.replace(",", "."))


def cell(value: str) -> str:
    """Text that came from someone else, which must not run as a formula."""
    return value if value == "-" else _FORMULA.sub(r"\1'", text.shown_name(value))


def written(rows: Iterable[Sequence[object]]) -> str:
    output = io.StringIO()
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()
