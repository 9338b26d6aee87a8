"""Writes a ride's stream to an MCAP file."""

import json
from pathlib import Path

import numpy as np
from mcap.writer import Writer

from motorig.signals import Floats
from motorig.telemetry.ros_message import CDR_LITTLE_ENDIAN, TYPE_NAME, in_message_order, message_definition
from motorig.telemetry.stream import Json

FORMAT = 1
SIGNALS_TOPIC, EVENTS_TOPIC = "/signals", "/events"
HEADER_RECORD, SUMMARY_RECORD = "motorig", "motorig.summary"
CHUNK_BYTES = 256 * 1024  # about a third of a second, which is what a crash can cost


class Recorder:
    def __init__(self, path: Path | str) -> None:
        self._path = Path(path)

    def begin(self, header: Json) -> None:
        names = list(header["signals"])
        ordered = in_message_order(names)
        self._order = [names.index(name) for name in ordered]
        self._started_ns: int = header["started_ns"]
        self._file = self._path.open("wb")
        self._writer = writer = Writer(self._file, chunk_size=CHUNK_BYTES)
        writer.start(library="motorig")
        stored = {**header, "signals": {name: header["signals"][name] for name in ordered}}
        writer.add_metadata(HEADER_RECORD, {"format": str(FORMAT), "header": json.dumps(stored)})
        row_schema = writer.register_schema(TYPE_NAME, "ros2msg", message_definition(names).encode())
        event_schema = writer.register_schema("motorig.Event", "jsonschema", b'{"type": "object"}')
        self._signals = writer.register_channel(SIGNALS_TOPIC, "cdr", row_schema)
        self._events = writer.register_channel(EVENTS_TOPIC, "json", event_schema)

    def rows(self, batch: Floats) -> None:
        for time, row in zip(batch[:, 0].tolist(), np.take(batch, self._order, axis=1), strict=True):
            self._add(self._signals, time, CDR_LITTLE_ENDIAN + row.tobytes())
        self._file.flush()

    def event(self, event: Json) -> None:
        self._add(self._events, event["time"], json.dumps(event).encode())

    def end(self, summary: Json | None) -> None:
        if summary is not None:
            self._writer.add_metadata(SUMMARY_RECORD, {"summary": json.dumps(summary)})
        self._writer.finish()
        self._file.close()

    def _add(self, channel: int, time: float, data: bytes) -> None:
        stamp = self._started_ns + round(time * 1e9)
        self._writer.add_message(channel, stamp, data, stamp)
