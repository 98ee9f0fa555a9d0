"""Excel and OpenDocument spreadsheets. Their cells become text, and are then read as a CSV file's are."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import IO, TYPE_CHECKING

from triage.errors import TriageError
from triage.formats.entries import Entry, Skipped
from triage.formats.input_file import InputFile, cause_of
from triage.formats.outlook.msg import OLE
from triage.formats.tables.columns import layout_of
from triage.formats.tables.rows import SAMPLE_ROWS, Dialect, Row
from triage.formats.tables.table import Table

if TYPE_CHECKING:
    from zipfile import ZipFile

    from python_calamine import CalamineSheet


def recognises(source: InputFile) -> bool:
    """Tell the old .xls. The newer formats are zips, which the zip reader hands over."""
    has_workbook = "Workbook\0".encode("utf-16-le") in source.head
    return source.head.startswith(OLE) and (source.suffix in (".xls", ".xlsx") or has_workbook)


def is_workbook(archive: "ZipFile") -> bool:
    names = set(archive.namelist())
    is_open_document = {"content.xml", "mimetype"} <= names and b"spreadsheet" in archive.open("mimetype").read(100)
    return is_open_document or "xl/workbook.xml" in names


def read(source: InputFile) -> Iterator[Entry]:
    with source.seekable_file() as file:
        yield from entries(source, file)


def entries(source: InputFile, file: IO[bytes]) -> Iterator[Entry]:
    """Read each sheet that holds messages. If none plainly does, the user meant the longest."""
    sheets = _sheets(source, file)
    layouts = [layout_of(Dialect(","), list(islice(_rows(sheet), SAMPLE_ROWS))) for sheet in sheets]
    filled = [(sheet, layout) for sheet, layout in zip(sheets, layouts, strict=True) if layout.body]
    chosen = [(sheet, layout) for sheet, layout in filled if layout.is_surely_messages()]
    if not (chosen or source.is_only_file):
        raise source.unknown()
    if not filled:
        raise TriageError(f"{source.name} has no rows of messages. Export it again.")
    chosen = chosen or [max(filled, key=lambda pair: pair[0].height)]
    source.record_format("spreadsheet")
    # All are set up first, so that any question is asked before the first message is stored.
    tables = [
        Table(
            source, source.name if len(filled) == 1 else f"{sheet.name} in {source.name}", layout, partial(_rows, sheet)
        )
        for sheet, layout in chosen
    ]
    yield from (
        Skipped("sheet with no messages", sheet.name) for sheet, layout in filled if (sheet, layout) not in chosen
    )
    total = sum(sheet.height for sheet, _ in chosen)
    for done, entry in enumerate(entry for table in tables for entry in table.entries()):
        source.state.file_progress = done / total
        yield entry


def _sheets(source: InputFile, file: IO[bytes]) -> list["CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    file.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        return [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the library is no Exception
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in source.head:
            raise TriageError(f"{source.name} is protected by a password. Save a copy without one.") from error
        cause = f" ({cause_of(error)})" if isinstance(error, CalamineError) else ""
        raise TriageError(f"{source.name} is a damaged spreadsheet{cause}. Open it and save it again.") from error


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    for number, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        cells = [value if isinstance(value, str) else _text(value) for value in values]
        if any(cells):
            yield Row(number, cells)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # a phone number is stored as a float, like every number
        return str(int(value))
    if isinstance(value, datetime):  # a fraction of a day is not exact
        return str((value + timedelta(milliseconds=500)).replace(microsecond=0))
    return str(value)
