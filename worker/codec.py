"""How a shard's rows and results are stored. Any change here needs a new format (formats.py)."""

import gzip
import json
import struct
import zlib
from collections.abc import Sequence

from caddie.solver.batch.rows import RawRow
from caddie.solver.batch.shards import Shard

_COUNT = struct.Struct("<I")


def pack_rows(rows: Sequence[RawRow]) -> bytes:
    """One gzip member holding one line of JSON, so that packs can be joined as they are."""
    return gzip.compress(json.dumps(rows, separators=(",", ":")).encode() + b"\n", compresslevel=1, mtime=0)


def unpack_rows(packs: bytes) -> list[RawRow]:
    return [RawRow(*row) for line in gzip.decompress(packs).splitlines() for row in json.loads(line)]


def pack_results(shard: Shard) -> bytes:
    """The number of rows, a score byte for each, then any other columns as deflated JSON."""
    columns = zlib.compress(json.dumps(shard.columns, separators=(",", ":")).encode(), 1) if shard.columns else b""
    return _COUNT.pack(len(shard.scores)) + shard.scores + columns


def unpack_results(packed: bytes) -> Shard:
    end = _COUNT.size + _COUNT.unpack_from(packed)[0]
    columns = json.loads(zlib.decompress(packed[end:])) if packed[end:] else {}
    return Shard(bytearray(packed[_COUNT.size : end]), columns)
