"""The bus: a ride's stream on ZeroMQ PUB/SUB. It drops rather than waits.

A message is a topic and a payload. `header`, `event` and `end` carry JSON. `rows` carries the batch's number and the
sender's performance counter in ns (two little-endian uint64), then float64 rows. The header's `recap` holds the newest
event of each kind, for those who join late.
"""

import json
import os
import struct
import sys
import time

import numpy as np
import zmq

from motorig.errors import InputError
from motorig.signals import Floats
from motorig.telemetry.stream import Json, Sink

DEFAULT_ADDRESS = "tcp://127.0.0.1:47810"
QUEUED_BATCHES = 2500  # ten seconds for each subscriber
BATCH_HEAD = struct.Struct("<QQ")


def default_address() -> str:
    return os.environ.get("MOTORIG_BUS", DEFAULT_ADDRESS)


def bind_to_free_port(socket: zmq.Socket[bytes]) -> str:
    socket.bind("tcp://127.0.0.1:*")
    return socket.getsockopt_string(zmq.LAST_ENDPOINT)


class Publisher:
    def __init__(self) -> None:
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.XPUB)
        self._socket.setsockopt(zmq.XPUB_VERBOSE, 1)
        self._socket.setsockopt(zmq.SNDHWM, QUEUED_BATCHES)
        try:
            self._socket.bind(default_address())
            self.address = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)
        except zmq.ZMQError:  # another ride has it
            self.address = bind_to_free_port(self._socket)
            print(f"{default_address()} is taken. Reach this ride with --bus {self.address}", file=sys.stderr)
        self._header = b""
        self._recap: dict[tuple[str, ...], bytes] = {}
        self._batches = 0

    def greet_subscribers(self) -> None:
        """A newcomer needs the header before the rows mean anything."""
        while self._socket.getsockopt(zmq.EVENTS) & zmq.POLLIN:  # type: ignore[operator, arg-type]
            if self._socket.recv().startswith(b"\x01"):
                self._send(b"header", self._header + b', "recap": [' + b",".join(self._recap.values()) + b"]}")

    def begin(self, header: Json) -> None:
        self._header = json.dumps(header).encode().removesuffix(b"}")  # encoded once: a greeting must not cost a tick

    def rows(self, batch: Floats) -> None:
        self.greet_subscribers()
        self._batches += 1
        self._send(b"rows", BATCH_HEAD.pack(self._batches, time.perf_counter_ns()) + batch.tobytes())

    def event(self, event: Json) -> None:
        kind, payload = (event["kind"], str(event.get("key"))), json.dumps(event).encode()
        self._recap.pop(kind, None)
        self._recap[kind] = payload
        self._send(b"event", payload)

    def end(self, summary: Json | None) -> None:
        self._send(b"end", json.dumps(summary).encode())

    def _send(self, topic: bytes, payload: bytes) -> None:
        self._socket.send(topic, zmq.SNDMORE)
        self._socket.send(payload)

    def close(self) -> None:
        self._context.destroy(linger=500)


class Subscriber:
    """Passes what comes over the bus to a sink."""

    def __init__(self, address: str, sink: Sink) -> None:
        self._context = zmq.Context()
        self.socket = self._context.socket(zmq.SUB)
        self.socket.setsockopt(zmq.RCVHWM, QUEUED_BATCHES)
        self.socket.subscribe(b"")
        try:
            self.socket.connect(address)
        except zmq.ZMQError:
            self.close()
            raise InputError(f"'{address}' is not the address of a bus. Write it as {DEFAULT_ADDRESS}.") from None
        self._sink = sink
        self.header: Json | None = None
        self.ended = False
        self.lost_batches = 0
        self.sent_ns = 0  # when the newest batch left the ride
        self._batch: int | None = None

    def deliver(self, timeout_ms: int = 0) -> bool:
        """Pass on one message, if one comes in time."""
        if not self.socket.poll(timeout_ms):
            return False
        topic, payload = self.socket.recv_multipart()
        if topic == b"header":
            self._greeted(json.loads(payload))
        elif self.header is not None and not self.ended:
            self._deliver(topic, payload, len(self.header["signals"]))
        return True

    def _greeted(self, header: Json) -> None:
        recap = header.pop("recap")
        if header != self.header:
            self.header, self.ended, self._batch, self.lost_batches = header, False, None, 0
            self._sink.begin(header)
            for event in recap:
                self._sink.event(event)

    def _deliver(self, topic: bytes, payload: bytes, width: int) -> None:
        if topic == b"rows":
            number, self.sent_ns = BATCH_HEAD.unpack_from(payload)
            self.lost_batches += 0 if self._batch is None else number - self._batch - 1
            self._batch = number
            self._sink.rows(np.frombuffer(payload, offset=BATCH_HEAD.size).reshape(-1, width))
        elif topic == b"event":
            self._sink.event(json.loads(payload))
        elif topic == b"end":
            self.ended = True
            self._sink.end(json.loads(payload))

    def close(self) -> None:
        self._context.destroy(linger=0)
