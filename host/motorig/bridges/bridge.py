"""What every bridge has: the ride's newest row, a way to send it commands, and a count of what it refused."""

import contextlib
import math
import sys
from collections.abc import Mapping
from typing import Any

from motorig.signals import Floats
from motorig.telemetry.commands import CommandSender
from motorig.telemetry.stream import Json


class Bridge:
    """A sink. It outlives a ride when it is started on its own, so `begin` may come again."""

    def __init__(self) -> None:
        self.units: dict[str, str] = {}
        self.latest: dict[str, float] = {}  # replaced whole, so that another thread may read it
        self.live = False
        self.dropped = 0
        self._commands: CommandSender | None = None

    def begin(self, header: Json) -> None:
        previous, self._commands = self._commands, CommandSender(header["commands"])
        if previous:
            previous.close()
        self.latest, self.units, self.live = {}, header["signals"], True

    def rows(self, batch: Floats) -> None:
        self.latest = dict(zip(self.units, batch[-1].tolist(), strict=True))

    def event(self, event: Json) -> None:
        pass

    def end(self, summary: Json | None) -> None:
        self.live = False
        if self.dropped:
            print(f"{type(self).__name__} dropped {self.dropped} bad packets.", file=sys.stderr)

    @property
    def riding(self) -> bool:
        return self.live and self.latest.get("ride/state") == 0

    def command(self, op: str, **arguments: Any) -> None:
        if self._commands and self.live:
            self._commands.send(op, **arguments)

    def close(self) -> None:
        if self._commands:
            self._commands.close()


def finite(value: float) -> float | None:
    """JSON has no NaN."""
    return value if math.isfinite(value) else None


def nested(values: Mapping[str, float], prefix: str = "") -> Json:
    """The signals that start with `prefix`, as objects within objects."""
    tree: Json = {}
    for name, value in values.items():
        if name.startswith(prefix):
            *groups, leaf = name.removeprefix(prefix).split("/")
            node = tree
            for group in groups:
                node = node.setdefault(group, {})
            node[leaf] = finite(value)
    return tree


class Pace:
    """Says when a period has passed, without drift and without a burst after a stall."""

    def __init__(self, rate_hz: float) -> None:
        self._period = 1 / rate_hz
        self._next = -math.inf

    def due(self, now: float) -> bool:
        if self._next - 2 * self._period < now < self._next - 1e-9:
            return False
        on_time = abs(now - self._next) < self._period
        self._next = (self._next if on_time else now) + self._period
        return True


sending = contextlib.suppress(OSError)  # a listener that is not there yet, or a full buffer, costs one datagram
