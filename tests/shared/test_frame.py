import binascii
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st
from motorig._core import lib

from motorig.boards.framing import Encoder, Frame, Parser

pytestmark = pytest.mark.native
words = st.integers(-(2**31), 2**31 - 1)
frames = st.builds(Frame, st.integers(0, 255), st.integers(0, 0xFFFF), words, st.lists(words, max_size=60))
SAMPLE = Frame(12, 513, 1_000_000, [0, -1, 3, 65536, 7])


def encode(frame):
    return Encoder().encode(*frame)


def test_the_crc_has_its_catalogued_check_value():
    assert lib.mr_crc16(b"123456789", 9) == 0x29B1


@given(frames)
def test_bytes_match_an_independent_encoder(frame):
    body = struct.pack(f"<BBHi{len(frame.words)}i", frame.type, len(frame.words), *frame[1:3], *frame.words)
    body += struct.pack("<H", binascii.crc_hqx(body, 0xFFFF))
    assert encode(frame) == b"".join(bytes([len(run) + 1]) + run for run in body.split(b"\0")) + b"\0"


@given(st.binary(max_size=600), frames)
def test_a_frame_is_found_after_any_noise(noise, frame):
    assert Parser().feed(noise + b"\0" + encode(frame))[-1] == frame


def test_a_split_loses_nothing():
    data = encode(SAMPLE)
    for split in range(len(data) + 1):
        parser = Parser()
        assert parser.feed(data[:split]) + parser.feed(data[split:]) == [SAMPLE]


def test_a_lost_or_flipped_byte_gives_no_wrong_value_and_costs_at_most_two_frames():
    data = encode(SAMPLE)
    for at in range(len(data)):
        for replacement in [b""] + [bytes([data[at] ^ flip]) for flip in range(1, 256)]:
            parser = Parser()
            found = parser.feed(data[:at] + replacement + data[at + 1 :] + data + data)
            assert found in ([SAMPLE], [SAMPLE] * 2)
            assert parser.rejected
