"""The queues between a board's main loop and its tick, and the edges of the framing."""

import binascii
import struct

import pytest
from motorig._core import ffi, lib

from motorig.boards.framing import Encoder, Frame, Parser

pytestmark = pytest.mark.native
SHORTEST, LONGEST = Frame(1, 2, 3, []), Frame(1, 2, 3, [7] * 60)


def encode(frame):
    return Encoder().encode(*frame)


def stuffed(body, crc_error=0):
    body += struct.pack("<H", binascii.crc_hqx(body, 0xFFFF) ^ crc_error)
    return b"".join(bytes([len(run) + 1]) + run for run in body.split(b"\0")) + b"\0"


def test_a_frame_of_too_many_words_is_not_encoded():
    assert len(encode(LONGEST)) == lib.MR_MAX_FRAME_BYTES
    assert lib.mr_frame_encode(ffi.new("mr_frame *", {"word_count": 61}), ffi.new("uint8_t[]", 300)) == 0


def overshooting():
    """Its last COBS code points past its end, and all else is sound."""
    data = bytearray(encode(SHORTEST))
    data[-4] += 1
    return bytes(data)


@pytest.mark.parametrize(
    "bad",
    [
        stuffed(struct.pack("<BBHi", 1, 0, 2, 3), crc_error=1),
        stuffed(struct.pack("<BBHi", 1, 1, 2, 3)),
        stuffed(struct.pack("<BBHi61i", 1, 61, 2, 3, *[7] * 61)),
        encode(LONGEST)[:-1] + b"\1" * 9 + b"\0",
        overshooting(),
    ],
    ids=["crc", "length", "too_many_words", "endless", "encoding"],
)
def test_a_bad_frame_is_counted_once_and_padding_never(bad):
    parser = Parser()
    assert parser.feed(bad + bytes(9) + encode(LONGEST)) == [LONGEST]
    assert parser.rejected == 1


def test_an_endless_frame_stays_within_the_parsers_memory():
    parsers = ffi.new("mr_parser[2]")
    lib.mr_parser_scan(parsers, b"\xff" * 300, 0, 300, ffi.new("mr_frame *"))
    assert not any(bytes(ffi.buffer(parsers + 1)))


def taken(link):
    return [frame.sequence for frame in iter(lambda: lib.mr_link_next(link), ffi.NULL)]


def test_frames_wait_in_order_and_bytes_that_might_not_fit_are_left():
    link = ffi.new("mr_link *")
    for start in range(0, 600, 40):  # past the wrap of the indices
        frames = [encode(SHORTEST._replace(sequence=start + index)) for index in range(40)]
        assert [lib.mr_link_receive(link, frame, len(frame)) for frame in frames] == [12] * 31 + [0] * 9
        assert taken(link) == list(range(start, start + 31))


def test_a_host_that_does_not_read_loses_the_newest_frames_and_can_tell():
    link, out, word = ffi.new("mr_link *"), ffi.new("uint8_t[]", 2048), ffi.new("int32_t *", 9)
    for _ in range(35):
        lib.mr_link_send(link, 5, word, 4, 1000)
    assert link.dropped == 3
    assert lib.mr_link_transmit(link, out, lib.MR_MAX_FRAME_BYTES - 1) == 0
    lib.mr_link_send(link, 5, word, 4, 1000)
    sent = ffi.buffer(out)[: lib.mr_link_transmit(link, out, len(out))]
    assert Parser().feed(sent) == [Frame(5, sequence, 1000, [9]) for sequence in range(1, 33)]


@pytest.mark.parametrize(("sent", "read"), [(1, [7, 0, -1]), (3, [7, 7, -1])])
def test_a_message_gets_zeros_for_missing_words_and_none_of_the_extra_ones(sent, read):
    message = ffi.new("int32_t[]", [-1] * 3)
    lib.mr_frame_read(ffi.new("mr_frame *", {"word_count": sent, "words": [7] * 3}), message, 8)
    assert list(message) == read
