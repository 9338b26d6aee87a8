"""Walks an MCAP file's records and steps over damage, where the `mcap` package's own readers give up."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

from mcap.data_stream import ReadDataStream
from mcap.opcode import Opcode
from mcap.records import Attachment, Chunk, Metadata
from mcap.stream_reader import get_chunk_data_stream

MAGIC = b"\x89MCAP0\r\n"
MAX_RECORD_BYTES = 256 * 2**20
SEARCH_BYTES = 2**20
_RECORD = struct.Struct("<BQ")
_MESSAGE_HEAD_BYTES = 22
_CHUNK_MARK, _CHUNK_MARK_OFFSET = b"\x04\x00\x00\x00zstd", 37  # a chunk names its compression at a fixed place
_INDEXES = {Opcode.HEADER, Opcode.MESSAGE_INDEX, Opcode.SCHEMA, Opcode.CHANNEL}


@dataclass
class Damage:
    offset: int
    length: int


Messages = list[tuple[int, bytes]]  # a chunk's, each with its channel


def _messages(chunk: Chunk) -> Messages:
    if chunk.uncompressed_size > MAX_RECORD_BYTES:
        raise ValueError("the chunk's size is damaged")
    stream, size = get_chunk_data_stream(chunk, validate_crc=True)
    data, at, messages = stream.read(size), 0, []
    while at < size:
        opcode, length = _RECORD.unpack_from(data, at)
        at += _RECORD.size
        if opcode == Opcode.MESSAGE:
            messages.append((data[at] | data[at + 1] << 8, data[at + _MESSAGE_HEAD_BYTES : at + length]))
        at += length
    return messages


def _parse(opcode: int, body: bytes) -> Metadata | Attachment | Messages:
    stream = ReadDataStream(io.BytesIO(body))
    if opcode == Opcode.CHUNK:
        return _messages(Chunk.read(stream))
    if opcode in (Opcode.METADATA, Opcode.ATTACHMENT):
        record: Metadata | Attachment = (Metadata if opcode == Opcode.METADATA else Attachment).read(stream)
        return record
    if opcode in _INDEXES:
        return []
    raise ValueError("no such record")


def _next_chunk(file: BinaryIO, after: int, size: int) -> int:
    for start in range(after + _CHUNK_MARK_OFFSET + 1, size, SEARCH_BYTES):
        file.seek(start)
        if (found := file.read(SEARCH_BYTES + len(_CHUNK_MARK)).find(_CHUNK_MARK)) >= 0:
            return start + found - _CHUNK_MARK_OFFSET
    return size


def walk(file: BinaryIO) -> Iterator[Metadata | Attachment | Messages | Damage]:
    """The data section of a file that starts with MAGIC."""
    size, at = file.seek(0, io.SEEK_END), len(MAGIC)
    while at + _RECORD.size <= size:
        file.seek(at)
        opcode, length = _RECORD.unpack(file.read(_RECORD.size))
        if (opcode, length) == (Opcode.DATA_END, 4):
            return
        record: Metadata | Attachment | Messages | Damage
        try:
            if length > min(size - at - _RECORD.size, MAX_RECORD_BYTES):
                raise ValueError("the record runs past the end")
            record = _parse(opcode, body := file.read(length))
            if opcode == Opcode.MESSAGE_INDEX and int.from_bytes(body[2:6], "little") != length - 6:
                raise ValueError("a wrong length would skip good chunks")
            at += _RECORD.size + length
        except Exception:  # damaged bytes can fail a parser or a decompressor in any way
            record = Damage(at, _next_chunk(file, at, size) - at)
            at += record.length
        yield record
