"""Writes a ride's stream to an MCAP file."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from mcap.writer import Writer

from motorig.files.archive import Archive
from motorig.signals import Floats
from motorig.telemetry.ros_message import CDR_LITTLE_ENDIAN, TYPE_NAME, in_message_order, message_definition
from motorig.telemetry.stream import Json

FORMAT = 1
SIGNALS_CHANNEL, EVENTS_CHANNEL = 1, 2  # fixed, so that rows can be read when the channels' records are lost
HEADER_RECORD, SUMMARY_RECORD = "motorig", "motorig.summary"
CHUNK_S = 0.25  # what a crash can cost, and the recorder's own backlog on top


class Recorder:
    """Once the disk fails it warns and writes no more, so the ride goes on and the file stays readable."""

    def __init__(self, path: Path | str, files: Archive | None = None) -> None:
        self._path, self._files = Path(path), files or {}
        self._time = self._chunk_ends = 0.0
        self.failed = False

    @contextmanager
    def _surviving_the_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.failed = True
            with suppress(OSError, AttributeError):
                self._file.close()
            advice = "The ride goes on unrecorded. Free some space before the next."
            print(f"Warning: {self._path} ends at {self._time:.1f} s: {error.strerror}. {advice}", file=sys.stderr)

    def begin(self, header: Json) -> None:
        names = list(header["signals"])
        ordered = in_message_order(names)
        self._order = [names.index(name) for name in ordered]
        self._started_ns: int = header["started_ns"]
        stored = {**header, "signals": {name: header["signals"][name] for name in ordered}}
        with self._surviving_the_disk():
            self._file = self._path.open("wb")
            self._writer = writer = Writer(self._file)
            writer.start(library="motorig")
            writer.add_metadata(HEADER_RECORD, {"format": str(FORMAT), "header": json.dumps(stored)})
            for name, data in self._files.items():
                writer.add_attachment(self._started_ns, self._started_ns, name, "application/octet-stream", data)
            row_schema = writer.register_schema(TYPE_NAME, "ros2msg", message_definition(names).encode())
            event_schema = writer.register_schema("motorig.Event", "jsonschema", b'{"type": "object"}')
            writer.register_channel("/signals", "cdr", row_schema)
            writer.register_channel("/events", "json", event_schema)

    def rows(self, batch: Floats) -> None:
        if self.failed:
            return
        with self._surviving_the_disk():
            stamps = (np.rint(batch[:, 0] * 1e9).astype(np.int64) + self._started_ns).tolist()
            for stamp, row in zip(stamps, np.take(batch, self._order, axis=1), strict=True):
                self._writer.add_message(SIGNALS_CHANNEL, stamp, CDR_LITTLE_ENDIAN + row.tobytes(), stamp)
            if batch[-1, 0] >= self._chunk_ends:
                self._writer.flush()
                self._time = float(batch[-1, 0])
                self._chunk_ends = self._time + CHUNK_S - 1e-6

    def event(self, event: Json) -> None:
        if not self.failed:
            stamp = self._started_ns + round(event["time"] * 1e9)
            with self._surviving_the_disk():
                self._writer.add_message(EVENTS_CHANNEL, stamp, json.dumps(event).encode(), stamp)

    def end(self, summary: Json | None) -> None:
        if self.failed:
            return
        with self._surviving_the_disk():
            self._writer.flush()  # so that a summary in the file vouches for every row before it
            if summary is not None:
                self._writer.add_metadata(SUMMARY_RECORD, {"summary": json.dumps(summary)})
            self._writer.finish()
            self._file.close()
