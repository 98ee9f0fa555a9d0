from datetime import datetime

import pytest

from tests.formats.helpers import read, saved
from tests.formats.tables.workbooks import ods, xlsx
from triage.errors import TriageError
from triage.formats import AmbiguousTable, ReadOptions

ROWS = [
    ["Label", "Sender", "Date", "Text"],
    ["ham", 447700900123, datetime(2024, 3, 2, 9, 0, 7), 'Late, at the "café";\nsorry'],
    [1, "+447700900124", datetime(2024, 3, 14, 10, 30), 4417],
]
AS_CSV = 'label,sender,date,text\nham,447700900123,2024-03-02 09:00:07,"Late, at the ""café"";\nsorry"\n'
AS_CSV += "spam,+447700900124,2024-03-14 10:30,4417\n"


@pytest.mark.parametrize("write", [xlsx, ods])
@pytest.mark.parametrize(
    "sheets",
    [
        {"Texts": ROWS},
        {"Texts": [["My messages"], [], *ROWS]},
        {"Notes": [["Made in March"]], "Empty": [], "Texts": ROWS},
        {"One": ROWS[:2], "Two": [ROWS[0], ROWS[2]]},
    ],
)
def test_a_spreadsheet_reads_as_its_csv_does(tmp_path, write, sheets):
    assert read(write(tmp_path / "book", sheets)) == read(saved(tmp_path / "a.csv", AS_CSV))


def test_unclear_columns_ask_and_picks_are_followed(tmp_path):
    path = xlsx(
        tmp_path / "a.xlsx", {"A": [["spam", "Win a prize", "Gagnez un prix"], ["ham", "See you", "A bientot"]]}
    )
    with pytest.raises(AmbiguousTable):
        read(path)
    assert [message.text for message in read(path, ReadOptions(text=2))[0]] == ["Gagnez un prix", "A bientot"]


FAR_AWAY = {
    xlsx: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
    ods: '<table:table-row table:number-rows-repeated="1048572"/><table:table-row>'
    '<table:table-cell table:number-columns-repeated="16383"/><table:table-cell office:value="1"/></table:table-row>',
}


@pytest.mark.parametrize("write", FAR_AWAY)
def test_a_stray_cell_far_away_is_refused_before_it_takes_all_memory(tmp_path, write):
    path = write(tmp_path / "a", {"A": ROWS}, FAR_AWAY[write])
    with pytest.raises(TriageError, match="1,048,576 rows by 16,384 columns"):
        read(path)


def test_a_damaged_spreadsheet_is_named(tmp_path):
    with pytest.raises(TriageError, match="damaged spreadsheet"):
        read(saved(tmp_path / "a.xls", b"\xd0\xcf\x11\xe0" + bytes(600)))
