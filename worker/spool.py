"""Holds a submission's rows on disk until all of them have been read."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from caddie.solver import TooLargeError
from caddie.solver.batch.row_games import RowGames
from caddie.solver.files.counting import check_row_count
from caddie.solver.files.rows import RawRow, asked_extras
from caddie.solver.formats.notices import Notices

from .codec import encode_row, pack_rows

ROWS_PER_PACK = 250
_PACK_BYTES = 100  # for Redis's entry
_MOST_SHARD_BYTES = 32 * 2**20  # unpacked; it keeps a worker's memory small

# Reading rows holds the GIL, so uploads take turns: many at once cost no more memory, and starve no other request.
_packers = ThreadPoolExecutor(2, "packer")


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**20)  # noqa: SIM115
        self._sizes: list[int] = []
        self._largest_pack = 1
        self.digest = hashlib.sha256()
        self.rows = 0
        self.file_name: str | None = None
        self.notices = Notices()
        self.extras = set[str]()  # that its rows ask for
        self.games = RowGames()

    def close(self) -> None:
        self._file.close()

    @property
    def size(self) -> int:
        return sum(self._sizes) + _PACK_BYTES * len(self._sizes)

    @property
    def most_at_once(self) -> int:
        """The rows that one shard may take."""
        return max(_MOST_SHARD_BYTES // 8 // self._largest_pack, 1) * ROWS_PER_PACK

    def fill(self, rows: Iterable[RawRow], most: int) -> None:
        rows = iter(rows)
        while pack := _packers.submit(self._pack, islice(rows, ROWS_PER_PACK)).result():
            check_row_count(self.rows, most)
            self._sizes.append(self._file.write(pack))
            self.digest.update(pack)

    def _pack(self, rows: Iterator[RawRow]) -> bytes:
        encoded: list[bytes] = []
        size = 0
        for row in rows:
            self.extras |= asked_extras(row, self.extras)
            self.games.add(row)
            encoded.append(encode_row(row))
            if (size := size + len(encoded[-1])) > _MOST_SHARD_BYTES:
                raise TooLargeError("too_large", f"The rows up to line {row.line} are too long to be deals.")
        self.rows += len(encoded)
        self._largest_pack = max(self._largest_pack, size)
        return pack_rows(encoded) if encoded else b""

    def packs(self) -> Iterator[bytes]:
        self._file.seek(0)
        return map(self._file.read, self._sizes)
