"""Frames to and from bytes, by the same C as on the boards."""

from collections.abc import Sequence
from typing import NamedTuple

from motorig._core import ffi, lib

BLOCK_BYTES: int = lib.MR_BLOCK_BYTES


class Frame(NamedTuple):
    type: int
    sequence: int
    time_us: int
    words: list[int]


class Encoder:
    def __init__(self) -> None:
        self._frame = ffi.new("mr_frame *")
        self._bytes = ffi.new("uint8_t[]", lib.MR_MAX_FRAME_BYTES)
        self._buffer = ffi.buffer(self._bytes)

    def encode(self, message_id: int, sequence: int, time_us: int, words: Sequence[int]) -> bytes:
        frame = self._frame
        frame.type, frame.word_count, frame.sequence, frame.time_us = message_id, len(words), sequence, time_us
        frame.words = words
        encoded: bytes = self._buffer[: lib.mr_frame_encode(frame, self._bytes)]
        return encoded


def in_blocks(data: bytes) -> bytes:
    return data + bytes(-len(data) % BLOCK_BYTES)


class Parser:
    def __init__(self) -> None:
        self._parser = ffi.new("mr_parser *")
        self._frame = ffi.new("mr_frame *")

    @property
    def rejected(self) -> int:
        return int(self._parser.rejected)

    def feed(self, data: bytes) -> list[Frame]:
        frames, frame, position, length = [], self._frame, 0, len(data)
        while position < length and (position := lib.mr_parser_scan(self._parser, data, position, length, frame)):
            frames.append(Frame(frame.type, frame.sequence, frame.time_us, ffi.unpack(frame.words, frame.word_count)))
        return frames
