"""The bytes of the UDP telemetry API. docs/interfaces.md has the table."""

import math
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

DEFAULT_PORT = 47830
VERSION = 1
MAX_PACKET_BYTES = 1400  # one Ethernet frame
MAX_VALUES = 64
MAX_RATE_HZ = 250.0
MAX_SUBSCRIBERS = 16
LEASE_S = 10.0
MAX_FLOAT32 = 3.4028234e38

_HEAD = struct.Struct("<2sBBIdH")  # "MR", version, type, sequence, time, count
_VALUE = struct.Struct("<If")
_SUBSCRIPTION = struct.Struct("<fH")  # rate, reply port
_PATH_HEAD = struct.Struct("<IB")  # id, length


class Kind(IntEnum):
    PING = 1
    PONG = 2
    READ = 3
    SUBSCRIBE = 4
    UNSUBSCRIBE = 5
    VALUES = 6
    HELD = 7  # values of a vehicle that is paused, fallen or stopping: they are not motion
    ENDED = 8
    REFUSED = 9
    CONTROLS = 10
    STOP = 11


_WITH_VALUES = (Kind.VALUES, Kind.HELD, Kind.CONTROLS)
_WITH_PATHS = (Kind.READ, Kind.SUBSCRIBE)


class MalformedError(ValueError):
    pass


@dataclass(frozen=True)
class Packet:
    kind: Kind
    sequence: int = 0
    time: float = 0.0
    values: tuple[tuple[int, float], ...] = ()  # by id
    paths: tuple[tuple[int, str], ...] = ()  # each with the id that the client chooses for it
    rate_hz: float = 0.0
    reply_port: int = 0  # 0: the port that the request came from
    text: str = ""

    def to_bytes(self) -> bytes:
        body, count = b"", 0
        if self.kind in _WITH_VALUES:
            body, count = b"".join(_VALUE.pack(id, as_float32(value)) for id, value in self.values), len(self.values)
        elif self.kind in _WITH_PATHS:
            body, count = _SUBSCRIPTION.pack(self.rate_hz, self.reply_port) + _pack_paths(self.paths), len(self.paths)
        elif self.kind is Kind.REFUSED:
            body = self.text.encode()[:200]
            count = len(body)
        return _HEAD.pack(b"MR", VERSION, self.kind, self.sequence % 2**32, self.time, count) + body


def as_float32(value: float) -> float:
    return value if not abs(value) > MAX_FLOAT32 else math.copysign(math.inf, value)


def _pack_paths(paths: Iterable[tuple[int, str]]) -> bytes:
    return b"".join(_PATH_HEAD.pack(id, len(path.encode())) + path.encode() for id, path in paths)


def _unpack_paths(body: bytes, count: int) -> tuple[tuple[int, str], ...]:
    paths, at = [], 0
    for _ in range(count):
        id, length = _PATH_HEAD.unpack_from(body, at)
        at += _PATH_HEAD.size + length
        paths.append((id, body[at - length : at].decode()))
    if at != len(body):
        raise ValueError("its paths do not fill it")
    return tuple(paths)


def _parse(data: bytes) -> Packet:
    magic, version, code, sequence, time, count = _HEAD.unpack_from(data)
    if (magic, version) != (b"MR", VERSION) or len(data) > MAX_PACKET_BYTES or not math.isfinite(time):
        raise ValueError("its header or its size is wrong")
    kind, body = Kind(code), data[_HEAD.size :]
    if kind is Kind.REFUSED and count == len(body):
        return Packet(kind, sequence, time, text=body.decode(errors="replace"))
    if kind in _WITH_VALUES and count * _VALUE.size == len(body) and count <= MAX_VALUES:
        return Packet(kind, sequence, time, values=tuple(_VALUE.iter_unpack(body)))
    if kind in _WITH_PATHS and count <= MAX_VALUES:
        rate_hz, reply_port = _SUBSCRIPTION.unpack_from(body)
        paths = _unpack_paths(body[_SUBSCRIPTION.size :], count)
        return Packet(kind, sequence, time, paths=paths, rate_hz=rate_hz, reply_port=reply_port)
    if count or body:
        raise ValueError("its count does not fit its length")
    return Packet(kind, sequence, time)


def parse(data: bytes) -> Packet:
    try:
        return _parse(data)
    except (struct.error, ValueError) as error:
        raise MalformedError(str(error)) from None
