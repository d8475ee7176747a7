"""The program that `workbooks.py` runs. It writes FOLDER/0.csv and so on from FOLDER/book, and reports in JSON."""

import csv
import io
import json
import re
import resource
import sys
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_MOST_CELLS = 2**24  # empty ones too, as they cost the file nothing
_LIMITS = {resource.RLIMIT_DATA: 2**29, resource.RLIMIT_FSIZE: 2**27, resource.RLIMIT_CORE: 0}
# Calamine gives these two as empty cells, and a row that looks empty would be lost. They are turned into text.
_ERROR = re.compile(rb""" t=["']e["'](?=[^<>]{0,200}+>)""")
_NOT_COMPUTED = re.compile(rb'<c( r="\w++")(?![^<>]*t="str")[^<>]*+><f[^<>]*+>(?:[^<]*+</f>)?(?:<v ?/>|<v></v>)?</c>')


def _cell(value: object) -> object:
    if not isinstance(value, float):
        return value
    # A longer number has lost digits, and is written so that it is refused.
    return f"{value:.14E}" if abs(value) >= 1e15 else int(value) if value.is_integer() else value


def convert(folder: Path, most_bytes: int) -> dict[str, object]:
    with ZipFile(folder / "book") as book, ZipFile(marked := io.BytesIO(), "w") as copy:
        if sum(part.file_size for part in book.infolist()) > most_bytes:
            return {"excess": f"{most_bytes:,} bytes once unzipped"}
        book.getinfo("[Content_Types].xml")  # Calamine reads OpenDocument too, but without these marks
        for name in book.namelist():
            xml = _ERROR.sub(b' t="str"', book.read(name))
            copy.writestr(name, _NOT_COMPUTED.sub(rb'<c\1 t="str"><v>#NOT-COMPUTED</v></c>', xml))
    marked.seek(0)
    workbook, cells, size = CalamineWorkbook.from_filelike(marked), 0, 0
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    for index, sheet in enumerate(map(workbook.get_sheet_by_name, names)):
        cells += (sheet.total_height + 1) * (sheet.width + 1)
        if cells > _MOST_CELLS or size > 2 * most_bytes:
            return {"excess": f"{_MOST_CELLS:,} cells, or {2 * most_bytes:,} bytes of text"}
        with (folder / f"{index}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = sheet.iter_rows() if sheet.height else ()
            csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in rows)
            size += file.tell()
    hidden = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
    return {"sheets": names, "hidden": hidden}


if __name__ == "__main__":
    for limit, most in _LIMITS.items():
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(limit, (most, most))
    try:
        print(json.dumps(convert(Path(sys.argv[1]), int(sys.argv[2]))))
    except (MemoryError, OSError):
        sys.exit(1)
    except BaseException as error:  # damage comes as any kind of error, and even as a panic
        print(json.dumps({"damage": type(error).__name__}))
