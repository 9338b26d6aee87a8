"""A board's chip, played by the shared C in this process."""

import secrets
from typing import Any

from motorig._core import ffi, lib

from motorig_hil.plants.bar import ENABLE_PIN


class SimChip:
    """Does what the firmware's Python does: copies pins to words, and bytes to and from the link."""

    def __init__(self, role: str) -> None:
        self.memory = ffi.new(f"mr_{role} *")
        self.port = _MemoryPort(ffi.addressof(self.memory, "link"))
        self._io = ffi.new(f"mr_{role}_io *", {"boot_id": secrets.randbits(24)})
        self.tick = self._tick_handlebar if role == "handlebar" else self._tick_sensors

    def _tick_handlebar(self, wires: Any) -> None:
        io = self._io
        io.time_us, io.encoder, io.pot = wires.time_us, wires.encoder, wires.adc[0]
        lib.mr_handlebar_tick(self.memory, io, wires.uart)
        wires.uart_length, wires.pins_out = lib.MR_SABERTOOTH_PACKET_BYTES, io.enable << ENABLE_PIN

    def _tick_sensors(self, wires: Any) -> None:
        io = self._io
        io.time_us = wires.time_us
        io.throttle, io.clutch, io.front_brake, io.rear_brake = ffi.unpack(wires.converter, 4)
        lib.mr_sensors_tick(self.memory, io)

    def close(self) -> None:
        pass


class _MemoryPort:
    def __init__(self, link: Any) -> None:
        self._link = link
        self._bytes = ffi.new("uint8_t[]", lib.MR_RING_BYTES)
        self._buffer = ffi.buffer(self._bytes)

    def read(self) -> bytes:
        data: bytes = self._buffer[: lib.mr_link_transmit(self._link, self._bytes, lib.MR_RING_BYTES)]
        return data

    def write(self, data: bytes) -> None:
        lib.mr_link_receive(self._link, data, len(data))

    def close(self) -> None:
        pass
