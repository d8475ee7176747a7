"""Reads a job's request, or an uploaded file, without holding either in memory."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from typing import IO, Any

from flask import request
from werkzeug.datastructures import FileStorage

from caddie.solver import InputError, Rules, UnreadableError
from caddie.solver.batch.plans import read_plan
from caddie.solver.files.reading import json_rows, peek_text, read_rows
from caddie.solver.formats import json_text
from caddie.solver.formats.text import check_size, read_chunks
from caddie.worker.spool import Spool

from .requests import JobOptions, JobRequest, merge, query_fields, validate
from .settings import ApiSettings

_LINES_PER_ROW = 12  # a board of Golf, with a title and a gap
_LONGEST_FILE_NAME = 200
_FIRST_TELLING_KEY = re.compile(
    r'"(?:(range|deals|find)|deal|board|position|columns(?="\s*+:\s*+\[)|slots|waste|tableau piles)"\s*+:'
)


def read_submission(spool: Spool, settings: ApiSettings) -> JobRequest:
    """The job's options. Its rows, if it has any, go into the spool."""
    request.max_content_length = settings.max_upload_bytes
    is_form = request.mimetype == "multipart/form-data"
    options = validate(JobOptions, query_fields(with_form=is_form), from_text=True)
    rules = read_plan(vars(options)).rules  # a bad option should not have to wait for a long file
    body: dict[str, Any] = {}
    if is_form:
        upload = _uploaded_file()
        file, spool.file_name = upload.stream, (upload.filename or "")[:_LONGEST_FILE_NAME] or None
        _check_size(file, settings)
        _spool_file(file, rules, spool, settings)
    else:
        with tempfile.SpooledTemporaryFile(2**20) as file:
            shutil.copyfileobj(request.stream, file)
            file.seek(0)
            _check_size(file, settings)
            head, chunks = peek_text(read_chunks(file, settings.max_upload_bytes))
            if _is_request(head):
                body = _read_members(chunks, spool, settings)
            else:
                _spool_file(file, rules, spool, settings)
    asked = merge(JobRequest, options, body)
    if (asked.range is not None) + (asked.find is not None) + bool(spool.rows) != 1:
        raise InputError("one_source_required", "Give exactly one of range, find and a list of deals.", "range")
    return asked


def _check_size(file: IO[bytes], settings: ApiSettings) -> None:
    check_size(file, settings.max_upload_bytes, _LINES_PER_ROW * settings.max_upload_rows)


def _spool_file(file: IO[bytes], rules: Rules, spool: Spool, settings: ApiSettings) -> None:
    file.seek(0)
    spool.fill(read_rows(file, settings.max_upload_bytes, rules), settings.max_upload_rows)


def _uploaded_file() -> FileStorage:
    files = [file for _, file in request.files.items(multi=True)]
    if len(files) != 1:
        raise InputError("one_source_required", f"Upload exactly one file, not {len(files)}.", "file")
    return files[0]


def _is_request(head: str) -> bool:
    """A file of games may start with a brace too, but then a game's key comes before any of a job's."""
    if not head.startswith("{"):
        if request.is_json and not head.startswith("["):
            raise UnreadableError("invalid_json", "The body is neither a JSON object nor an array.")
        return False
    if request.is_json and not re.search(r'\}\s*+\{|"(columns|slots|tableau piles)"\s*+:\s*+\[', head):
        return True  # one object, so a game's key in it is a slip
    key = _FIRST_TELLING_KEY.search(head)
    return key is None or key[1] is not None


def _read_members(chunks: Iterator[str], spool: Spool, settings: ApiSettings) -> dict[str, Any]:
    stream, members = json_text.JsonStream(chunks), {}
    for key in stream.keys():  # noqa: SIM118
        if key == "deals" and stream.peek() == "[":
            spool.fill(json_rows(stream), settings.max_upload_rows)
            if not spool.rows:
                raise InputError("no_deals", "The list holds no deals.", "deals")
            continue
        members[key] = json_text.loads(stream.value()[1])
        validate(JobRequest, {key: members[key]})
        if key == "deals" and members[key] is not None:
            raise InputError("invalid_option", "It must be a list of deal names or games.", "deals")
    stream.expect("")
    return members
