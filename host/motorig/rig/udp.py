"""Frames of 127 words over UDP, as a Bosch Rexroth motion computer takes them.

Bosch's assignment of the words is not public. The one here is ours, and only our emulated platform speaks it.
"""

import contextlib
import math
import socket
import struct

from motorig.motion import Pose
from motorig.rig.link import PlatformStatus

FRAME_BYTES = 127 * 4
# Little-endian. A command: sequence number, engage, zero, pose. A reply: that number, engaged, fault, pose.
FRAME = struct.Struct(f"<3i6f{FRAME_BYTES - 36}x")


class UdpLink:
    def __init__(self, address: tuple[str, int]) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        self._socket.connect(address)  # so the system drops anyone else's packets
        self._sequence = 0
        self.dropped = 0

    def send(self, pose: Pose, engage: bool) -> None:
        self._sequence = (self._sequence + 1) & 0x7FFFFFFF
        with contextlib.suppress(OSError):
            self._socket.send(FRAME.pack(self._sequence, engage, 0, *pose))

    def receive(self) -> PlatformStatus | None:
        newest = None
        while True:
            try:
                packet = self._socket.recv(FRAME_BYTES + 1)
            except OSError:  # nothing more, or the report of a closed port
                return newest
            if len(packet) == FRAME_BYTES and math.isfinite(sum((words := FRAME.unpack(packet))[3:])):
                newest = PlatformStatus(words[3:], bool(words[1]), words[2])
            else:
                self.dropped += 1

    def close(self) -> None:
        self._socket.close()
