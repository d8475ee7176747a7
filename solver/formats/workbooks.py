"""An .xlsx workbook, as the CSV that each of its sheets would be saved as."""

import csv
import io
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from zipfile import ZipFile

from openpyxl import load_workbook

from ..deals.numbers import SPREADSHEET_DIGITS
from ..errors import InputError, TooLargeError, UnreadableError

MAX_WORKBOOK_SIZE = 32 * 2**20  # unzipped. A workbook's strings and styles are held in memory.
MAX_WORKBOOK_ROWS = 2**21  # empty ones too, as they cost the file nothing
WORKBOOK_COLUMNS = 100

warnings.filterwarnings("ignore", module="openpyxl")  # they concern styles and charts


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl has no type of its own for damage
        raise UnreadableError(
            "unreadable_file",
            f"This is a zip archive, but no .xlsx workbook that can be read ({type(error).__name__}). Save it as CSV.",
        ) from None


def _too_large(limit: str) -> TooLargeError:
    return TooLargeError("too_large", f"The workbook is over the limit of {limit}. Save it as CSV.")


def sheets_as_csv(chunks: Iterator[bytes], limit: float) -> Iterator[Iterator[str]]:
    with tempfile.TemporaryFile() as file:
        file.writelines(chunks)
        with _as_input_error():
            most = min(limit, MAX_WORKBOOK_SIZE)
            if sum(part.file_size for part in ZipFile(file).infolist()) > most:
                raise _too_large(f"{most:,} bytes once unzipped")
            sheets = load_workbook(file, read_only=True, data_only=True, keep_links=False).worksheets
        rows_read = count(1)
        for sheet in sheets:
            sheet.reset_dimensions()  # some programs state them wrongly
            yield _lines(sheet.iter_rows(max_col=WORKBOOK_COLUMNS, values_only=True), rows_read)


def _lines(rows: Iterable[tuple[object, ...]], rows_read: Iterator[int]) -> Iterator[str]:
    with _as_input_error():
        for row in rows:
            if next(rows_read) > MAX_WORKBOOK_ROWS:
                raise _too_large(f"{MAX_WORKBOOK_ROWS:,} rows")
            line = io.StringIO()
            if row.count(None) < len(row):
                csv.writer(line, lineterminator="\n").writerow(map(_cell, row))
            yield line.getvalue().rstrip(",\n") + "\n"


def _cell(value: object) -> object:
    if isinstance(value, int | float) and abs(value) >= 10**SPREADSHEET_DIGITS:
        return f"{value:.{SPREADSHEET_DIGITS - 1}E}"  # all that the cell really holds
    return value
