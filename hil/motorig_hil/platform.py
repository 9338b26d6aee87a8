"""An emulated platform on loopback UDP. It checks every frame, and faults on a command beyond its limits."""

import math
import socket
import struct

from motorig.rig.settings import PlatformSettings
from motorig.rig.udp import UdpLink
from motorig.units import CUE_S

LAG_S = 0.02  # our estimate for electric actuators
MALFORMED, TRAVEL, SPEED, ACCELERATION = 1, 2, 3, 4


class UdpPlatform:
    def __init__(self, settings: PlatformSettings) -> None:
        self._limits = settings.limits()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", 0))
        self._socket.setblocking(False)
        self.address: tuple[str, int] = self._socket.getsockname()
        self.pose = [0.0] * 6
        self.fault = 0
        self._target = [0.0] * 6
        self._speeds = [0.0] * 6

    def connect(self) -> UdpLink:
        return UdpLink(self.address)

    def tick(self) -> None:
        share = 1 - math.exp(-CUE_S / LAG_S)
        self.pose = [now + (target - now) * share for now, target in zip(self.pose, self._target, strict=True)]
        while True:
            try:
                packet, sender = self._socket.recvfrom(1024)
            except OSError:
                return
            self._socket.sendto(self._answer(packet), sender)

    def _answer(self, packet: bytes) -> bytes:
        sequence = engage = 0
        if len(packet) != 508 or any(packet[36:]):
            self.fault = self.fault or MALFORMED
        else:
            sequence, engage, _, *target = struct.unpack_from("<3i6f", packet)
            if engage and not self.fault:
                self.fault = self._take(target)
        return struct.pack("<3i6f", sequence, engage and not self.fault, self.fault, *self.pose).ljust(508, b"\0")

    def _take(self, target: list[float]) -> int:
        speeds = [(new - old) / CUE_S for new, old in zip(target, self._target, strict=True)]
        for limits, position, speed, before in zip(self._limits, target, speeds, self._speeds, strict=True):
            if not limits.low <= position <= limits.high:
                return TRAVEL
            if abs(speed) > limits.speed:
                return SPEED
            if abs(speed - before) > limits.acceleration * CUE_S:
                return ACCELERATION
        self._target, self._speeds = target, speeds
        return 0

    def close(self) -> None:
        self._socket.close()


def emulated_platform(settings: PlatformSettings) -> UdpPlatform:
    return UdpPlatform(settings)
