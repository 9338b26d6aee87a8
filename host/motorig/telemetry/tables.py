"""Sinks that write a stream as a table, a batch at a time: CSV, Parquet and MATLAB."""

import csv
import json
import re
import struct
import tempfile
from pathlib import Path

import numpy as np

from motorig.errors import InputError, import_extra
from motorig.signals import Floats
from motorig.telemetry.stream import Json


def as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path

    def event(self, event: Json) -> None:
        """A table has no place for events."""


class CsvTable(Table):
    def begin(self, header: Json) -> None:
        self._file = self.path.open("w", newline="", encoding="utf-8")
        csv.writer(self._file, lineterminator="\n").writerow(map(as_text, header["signals"]))

    def rows(self, batch: Floats) -> None:
        text = "".join(",".join(map(repr, row)) + "\n" for row in batch.tolist())
        self._file.write(text.replace("nan", ""))

    def end(self, summary: Json | None) -> None:
        self._file.close()


class ParquetTable(Table):
    ROW_GROUP = 20_000

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._arrow, self._parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
        self._waiting: list[Floats] = []

    def begin(self, header: Json) -> None:
        arrow = self._arrow
        fields = [arrow.field(name, arrow.float64(), metadata={"unit": u}) for name, u in header["signals"].items()]
        self._schema = arrow.schema(fields, metadata={"motorig": json.dumps(header)})
        self._writer = self._parquet.ParquetWriter(self.path, self._schema, use_dictionary=False)

    def rows(self, batch: Floats) -> None:
        self._waiting.append(batch.copy())
        if sum(map(len, self._waiting)) >= self.ROW_GROUP:
            self._write_group()

    def _write_group(self) -> None:
        columns, self._waiting = np.concatenate(self._waiting).T, []
        self._writer.write_table(self._arrow.table(list(columns), schema=self._schema))

    def end(self, summary: Json | None) -> None:
        if self._waiting:
            self._write_group()
        self._writer.close()


class MatTable(Table):
    """A level 5 MAT-file with a column vector for each signal: `vehicle/speed` becomes `vehicle_speed`.

    SciPy's writer needs a variable whole in memory, so the rows wait in a scratch file and are copied out by column.
    """

    BLOCK_ROWS = 20_000
    MAX_ROWS = (2**31 - 256) // 8
    INT8, INT32, UINT32, DOUBLE, MATRIX, DOUBLE_CLASS = 1, 5, 6, 9, 14, 6

    def begin(self, header: Json) -> None:
        self._names = [re.sub(r"\W", "_", name, flags=re.ASCII)[:63].encode() for name in header["signals"]]
        self._scratch = tempfile.TemporaryFile(dir=self.path.parent)  # noqa: SIM115
        self._rows = 0

    def rows(self, batch: Floats) -> None:
        self._rows += len(batch)
        if self._rows > self.MAX_ROWS:
            raise InputError("would be over a MAT-file's 2 GB for one variable. Lower --rate.", self.path)
        self._scratch.write(batch.astype("<f8").tobytes())

    def _variable_head(self, name: bytes) -> bytes:
        head = struct.pack("<4I", self.UINT32, 8, self.DOUBLE_CLASS, 0)
        head += struct.pack("<2I2i", self.INT32, 8, self._rows, 1)
        head += struct.pack("<2I", self.INT8, len(name)) + name + bytes(-len(name) % 8)
        head += struct.pack("<2I", self.DOUBLE, 8 * self._rows)
        return struct.pack("<2I", self.MATRIX, len(head) + 8 * self._rows) + head

    def end(self, summary: Json | None) -> None:
        with self._scratch, self.path.open("wb") as file:
            file.write(b"MATLAB 5.0 MAT-file, written by motorig".ljust(116) + bytes(8) + b"\x00\x01IM")
            starts = []
            for name in self._names:
                file.write(self._variable_head(name))
                starts.append(file.tell())
                file.seek(8 * self._rows, 1)
            self._scratch.seek(0)
            for first in range(0, self._rows, self.BLOCK_ROWS):
                block = np.frombuffer(self._scratch.read(8 * len(starts) * self.BLOCK_ROWS), "<f8")
                for start, column in zip(starts, block.reshape(-1, len(starts)).T, strict=True):
                    file.seek(start + 8 * first)
                    file.write(column.tobytes())
