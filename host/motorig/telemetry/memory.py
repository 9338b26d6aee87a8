"""A sink that keeps a ride in memory."""

import numpy as np

from motorig.signals import Floats
from motorig.telemetry.stream import Json


class MemorySink:
    def __init__(self) -> None:
        self.header: Json = {}
        self.events: list[Json] = []
        self.summary: Json | None = None
        self._batches: list[Floats] = []

    def begin(self, header: Json) -> None:
        self.header, self._batches = header, [np.empty((0, len(header["signals"])))]

    def rows(self, batch: Floats) -> None:
        self._batches.append(batch.copy())

    def event(self, event: Json) -> None:
        self.events.append(event)

    def end(self, summary: Json | None) -> None:
        self.summary = summary

    def arrays(self) -> dict[str, Floats]:
        return dict(zip(self.header["signals"], np.concatenate(self._batches).T, strict=True))
