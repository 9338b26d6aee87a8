"""Reads a recording, a batch at a time or whole."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from mcap.exceptions import McapError
from mcap.records import Channel, McapRecord, Message, Metadata
from mcap.stream_reader import StreamReader

from motorig.errors import InputError
from motorig.signals import Floats
from motorig.telemetry.recorder import EVENTS_TOPIC, FORMAT, HEADER_RECORD, SIGNALS_TOPIC, SUMMARY_RECORD
from motorig.telemetry.ros_message import CDR_LITTLE_ENDIAN
from motorig.telemetry.stream import Json

BATCH_ROWS = 1000


class Recording:
    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        first = next((record for record in self._records() if isinstance(record, Metadata | Message)), None)
        if not isinstance(first, Metadata) or first.name != HEADER_RECORD:
            raise InputError("is an MCAP file, but motorig did not record it.", path)
        if first.metadata["format"] != str(FORMAT):
            raise InputError(f"is in format {first.metadata['format']}, newer than this motorig. Upgrade it.", path)
        self.header: Json = json.loads(first.metadata["header"])
        self.units: dict[str, str] = self.header["signals"]
        # both are known once the batches have been read
        self.events: list[Json] = []
        self.summary: Json | None = None

    def _records(self) -> Iterator[McapRecord]:
        try:
            with self.path.open("rb") as file:
                yield from StreamReader(file, validate_crcs=True).records
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror}.", self.path) from None
        except (McapError, ValueError) as error:
            raise InputError(f"is not a whole MCAP recording ({error}).", self.path) from None

    def batches(self) -> Iterator[Floats]:
        """Rows, with columns in the order of `units`."""
        topics: dict[int, str] = {}
        rows: list[bytes] = []
        self.events = []
        for record in self._records():
            if isinstance(record, Channel):
                topics[record.id] = record.topic
            elif isinstance(record, Metadata) and record.name == SUMMARY_RECORD:
                self.summary = json.loads(record.metadata["summary"])
            elif isinstance(record, Message) and topics[record.channel_id] == EVENTS_TOPIC:
                self.events.append(json.loads(record.data))
            elif isinstance(record, Message) and topics[record.channel_id] == SIGNALS_TOPIC:
                rows.append(record.data[len(CDR_LITTLE_ENDIAN) :])
            if len(rows) == BATCH_ROWS:
                yield self._batch(rows)
                rows = []
        if rows:
            yield self._batch(rows)

    def _batch(self, rows: list[bytes]) -> Floats:
        return np.frombuffer(b"".join(rows)).reshape(len(rows), len(self.units))

    def arrays(self) -> dict[str, Floats]:
        table = np.concatenate([np.empty((0, len(self.units))), *self.batches()])
        return dict(zip(self.units, table.T, strict=True))
