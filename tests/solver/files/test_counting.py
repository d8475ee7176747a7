"""A file of too many rows is refused by counting, and a file at the limit never is."""

import cProfile
import gzip
import io
import json
import pstats

import pytest

from caddie.solver import TooLargeError
from caddie.solver.files.counting import check_size
from tests.support.data import BOARD_1

FORMS = {
    "names": lambda rows: "Deals of 2026\n\n" + "12\n# week 1\n" * 3 + "ms:24\n" * (rows - 3),
    "csv": lambda rows: "May 2026\nid,deal\n" + '"a\n1",1\n"",""\n' * 3 + "b,12\r\n" * (rows - 3),
    "ndjson": lambda rows: '{"id": "a\\"", "deal": 1}\n' + '{"deal":1}\n' * (rows - 1),
    "array": lambda rows: json.dumps([{"id": 'a,"]\\', "deal": 1, "moves": ["AH", "draw"]}] + ["12"] * (rows - 1)),
    "request": lambda rows: json.dumps({"include": ["a", "b"], "deals": [12] * rows, "z": [1, 2]}),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_the_limit_is_exact(form, pack):
    check_size(io.BytesIO(pack(FORMS[form](50))), 10**6, 50)
    with pytest.raises(TooLargeError, match="at most 50 deals"):
        check_size(io.BytesIO(pack(FORMS[form](51))), 10**6, 50)


@pytest.mark.parametrize("row", [BOARD_1, json.dumps({"deal": 1, "id": 2}, indent=1)])
def test_rows_of_several_lines_are_not_counted_by_line(row):
    file = io.BytesIO(row.encode() * 50)
    check_size(file, 10**6, 50)
    assert file.tell() == 0


@pytest.mark.parametrize("form", FORMS)
def test_two_million_and_one_are_refused_with_no_call_for_each_row(form):
    file = io.BytesIO(FORMS[form](2_000_001).encode())
    with cProfile.Profile() as profile, pytest.raises(TooLargeError):
        check_size(file, 2**29, 2_000_000)
    assert pstats.Stats(profile).total_calls < 1_000_000
