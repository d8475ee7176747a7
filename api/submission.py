"""Reads a request with many deals, or an uploaded file, without holding either in memory."""

import re
import shutil
import tempfile
from typing import IO, Any, NamedTuple

from flask import request
from werkzeug.datastructures import FileStorage

from caddie.solver import InputError, UnreadableError
from caddie.solver.batch.options import KEEP
from caddie.solver.batch.plans import Plan, read_plan
from caddie.solver.files.counting import check_size
from caddie.solver.files.reading import first_lines, json_rows, read_rows
from caddie.solver.formats import json_text
from caddie.solver.formats.lookahead import Lookahead
from caddie.solver.formats.notices import Notices
from caddie.solver.formats.signatures import is_workbook
from caddie.solver.formats.text import decoded, pieces
from caddie.solver.formats.unzipping import open_bytes
from caddie.worker.spool import Spool

from .request_reading import merge, query_fields, validate
from .requests import Request

_LONGEST_FILE_NAME = 200
_FIRST_TELLING_KEY = re.compile(
    r'"(?:(range|deals|find)|deal|board|position|columns(?="\s*+:\s*+\[)|slots|waste|tableau piles)"\s*+:'
)


class Intake(NamedTuple):
    """What a route takes."""

    options: type[Request]  # beside a file
    request: type[Request]
    most_bytes: int
    most_rows: int


def read_submission(spool: Spool, intake: Intake) -> tuple[Plan, str]:
    """The job's plan, and what it keeps. Its rows, if it has any, go into the spool."""
    request.max_content_length = intake.most_bytes
    is_form = request.mimetype == "multipart/form-data"
    options = validate(intake.options, query_fields(with_form=is_form), from_text=True)
    if is_form:
        upload = _uploaded_file()
        spool.file_name = (upload.filename or "")[:_LONGEST_FILE_NAME] or None
        return _read_file(upload.stream, options, spool, intake)
    with tempfile.SpooledTemporaryFile(2**20) as file:
        shutil.copyfileobj(request.stream, file)
        file.seek(0)
        is_request = _is_request(file, intake)
        file.seek(0)
        return (_read_request if is_request else _read_file)(file, options, spool, intake)


def _read_file(file: IO[bytes], options: Request, spool: Spool, intake: Intake) -> tuple[Plan, str]:
    plan, keep = read_plan(vars(options)), KEEP.read(vars(options))  # A bad option need not wait for a long file.
    check_size(file, intake.most_bytes, intake.most_rows)
    spool.fill(read_rows(file, intake.most_bytes, plan.rules, spool.notices), intake.most_rows)
    return plan, keep


def _uploaded_file() -> FileStorage:
    files = [file for _, file in request.files.items(multi=True)]
    if len(files) != 1:
        raise InputError("one_source_required", f"Upload exactly one file, not {len(files)}.", "file")
    return files[0]


def _text(file: IO[bytes], intake: Intake, notices: Notices | None = None) -> Lookahead[str]:
    content = open_bytes(file, intake.most_bytes)
    return Lookahead(() if is_workbook(content) else pieces(decoded(content, notices)))


def _is_request(file: IO[bytes], intake: Intake) -> bool:
    """A file of games may start with a brace too, but then a game's key comes before any of a job's."""
    head, _ = first_lines(_text(file, intake))
    if not head.startswith("{"):
        if request.is_json and not head.startswith("["):
            raise UnreadableError("invalid_json", "The body is neither a JSON object nor an array.")
        return False
    if request.is_json and not re.search(r'\}\s*+\{|"(columns|slots|tableau piles)"\s*+:\s*+\[', head):
        return True  # It is one object, so a game's key in it is a slip.
    key = _FIRST_TELLING_KEY.search(head)
    return key is None or key[1] is not None


def _read_request(file: IO[bytes], options: Request, spool: Spool, intake: Intake) -> tuple[Plan, str]:
    check_size(file, intake.most_bytes, intake.most_rows)
    stream = json_text.JsonStream(_text(file, intake, spool.notices))
    asked = merge(intake.request, options, _read_members(stream, spool, intake))
    if not (spool.rows or "range" in vars(asked)):
        raise InputError("missing_field", "Give a list of deals, or a file of them.", "deals")
    if sum(vars(asked).get(name) is not None for name in ("range", "find")) + bool(spool.rows) != 1:
        raise InputError("one_source_required", "Give exactly one of range, find and a list of deals.", "range")
    return read_plan(vars(asked)), KEEP.read(vars(asked))


def _read_members(stream: json_text.JsonStream, spool: Spool, intake: Intake) -> dict[str, Any]:
    members = {}
    for key in stream.keys():  # noqa: SIM118
        if key == "deals" and stream.peek() == "[":
            spool.fill(json_rows(stream), intake.most_rows)
            if not spool.rows:
                raise InputError("no_deals", "The list holds no deals.", "deals")
            continue
        members[key] = json_text.loads(stream.value()[1])
        validate(intake.request, {key: members[key]})
        if key == "deals" and members[key] is not None:
            raise InputError("invalid_option", "It must be a list of deal names or games.", "deals")
    stream.expect("")
    return members
