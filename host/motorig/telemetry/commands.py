"""The bounded channel into a ride. A command is a JSON object with an `op`.

Only what the ride has registered is obeyed, and nothing that arms or raises a limit is ever registered.
"""

import contextlib
import json
import threading
from collections.abc import Callable
from typing import Any

import zmq

from motorig.errors import InputError
from motorig.telemetry.bus import bind_to_free_port
from motorig.telemetry.stream import Json

MAX_COMMAND_BYTES = 4096
QUEUED_COMMANDS = 64
COMMANDS_PER_POLL = 4

# What another program may control, in the order of their ids in a UDP packet.
REMOTE_CONTROLS = ("throttle", "clutch", "front_brake", "rear_brake", "steer_torque", "lean", "shift", "starter")


class Commands:
    def __init__(self) -> None:
        self.dropped = 0
        self.address: str | None = None
        self._handlers: dict[str, Callable[[Json], None]] = {}
        self._socket: zmq.Socket[bytes] | None = None

    def on(self, op: str, handler: Callable[[Json], None]) -> None:
        """A handler refuses a command by raising InputError, KeyError, TypeError or ValueError."""
        self._handlers[op] = handler

    def listen(self) -> None:
        self._socket = zmq.Context().socket(zmq.PULL)
        self._socket.setsockopt(zmq.MAXMSGSIZE, MAX_COMMAND_BYTES)
        self._socket.setsockopt(zmq.RCVHWM, QUEUED_COMMANDS)
        self.address = bind_to_free_port(self._socket)

    def obey(self, command: Json) -> None:
        self._handlers[command["op"]](command)

    def obey_bytes(self, packet: bytes) -> None:
        try:
            self.obey(json.loads(packet, parse_constant=_refuse_constant))
        except (InputError, KeyError, TypeError, ValueError, OverflowError, RecursionError):
            self.dropped += 1

    def poll(self) -> None:
        for _ in range(COMMANDS_PER_POLL):
            if self._socket is None or not self._socket.getsockopt(zmq.EVENTS) & zmq.POLLIN:  # type: ignore[operator, arg-type]
                return
            self.obey_bytes(self._socket.recv())

    def close(self) -> None:
        if self._socket is not None:
            self._socket.context.destroy(linger=0)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


class CommandSender:
    def __init__(self, address: str) -> None:
        """The address is `header["commands"]`."""
        self._socket = zmq.Context().socket(zmq.PUSH)
        self._socket.setsockopt(zmq.SNDHWM, QUEUED_COMMANDS)
        self._socket.connect(address)
        self._lock = threading.Lock()

    def send(self, op: str, **arguments: Any) -> None:
        with self._lock, contextlib.suppress(zmq.ZMQError):  # the queue is full, or the sender is closed
            self._socket.send_json({"op": op, **arguments}, zmq.NOBLOCK)

    def close(self) -> None:
        with self._lock:
            self._socket.context.destroy(linger=200)
