"""A logger's table as channels: columns found under their many names, with their units and their own times."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d

from motorig.errors import InputError
from motorig.files.table import read_table
from motorig.files.text import MEGABYTE
from motorig.signals import Floats
from motorig.units import CUE_S, GRAVITY

MAX_LOG_BYTES = 300 * MEGABYTE
LARGEST = 1e5  # of any reading, in any unit
BRIDGED_S = 0.5
TIME_NAMES = ("time", "t", "elapsed_time", "seconds_elapsed", "timestamp")
BEST_SOURCES = ("gps", "calc")
# Each unit's size in SI, by its letters and digits alone.
TIME_UNITS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "unixtime": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
FORCE_UNITS = {"ms2": 1.0, "ms²": 1.0, "mss": 1.0, "g": GRAVITY, "mg": GRAVITY / 1000, "fts2": 0.3048}
ANGLE_UNITS = {"rad": 1.0, "deg": math.pi / 180, "°": math.pi / 180}
RATE_UNITS = {**{f"{name}s": size for name, size in ANGLE_UNITS.items()}, "dps": math.pi / 180}
SPEED_UNITS = {"ms": 1.0, "kmh": 1 / 3.6, "kph": 1 / 3.6, "mph": 0.44704}
_SUFFIX = re.compile(r"(.{2,}?|t)_(s|ms|us|ns|g|m_s2|mps2|rad|deg|rad_s|deg_s|dps|m_s|kmh|kph|mph)$")


class _TimeTitles(frozenset[str]):
    """A time column is known by its name, whatever unit follows."""

    def __contains__(self, title: object) -> bool:
        return super().__contains__(_name_and_unit(str(title))[0])


def _unit_key(unit: str) -> str:
    return re.sub(r"[^\w°]|_", "", unit.lower()).replace("mps", "ms")


def _name_and_unit(title: str) -> tuple[str, str]:
    """'vehicle/speed', 'speed_(km/h)_*gps' and 'speed_kmh' are all called 'speed'."""
    title = title.partition("*")[0]
    if bracketed := re.fullmatch(r"(.*?)[(\[](.*)[)\]]_*", title):
        title, unit = bracketed.groups()
    elif suffixed := _SUFFIX.fullmatch(title):
        title, unit = suffixed.groups()
    else:
        unit = ""
    return re.sub(r"[\W_]+", "_", title).strip("_").removeprefix("vehicle_"), _unit_key(unit)


def _rank(source: str) -> tuple[int, str]:
    return (BEST_SOURCES.index(source) if source in BEST_SOURCES else len(BEST_SOURCES)), source


@dataclass(frozen=True)
class Channel:
    times: Floats
    values: Floats  # a column for each name; in SI if it `has_unit`
    has_unit: bool

    def at(self, times: Floats) -> Floats:
        """Interpolated. A fast logger is averaged first, or its vibration would alias into slow motion."""
        window = int(CUE_S / np.median(np.diff(self.times)) + 1e-6)
        values = uniform_filter1d(self.values, window, axis=0, mode="nearest") if window > 1 else self.values
        return np.column_stack([np.interp(times, self.times, column) for column in values.T])

    def gaps(self) -> tuple[int, list[tuple[float, float]]]:
        """How many are short enough to bridge, and the ends of those that are not."""
        steps = np.diff(self.times)
        missed = steps > 3 * np.median(steps)
        long = np.flatnonzero(missed & (steps > BRIDGED_S))
        return int(missed.sum()) - len(long), [(float(self.times[at]), float(self.times[at + 1])) for at in long]


class Columns:
    def __init__(self, path: Path) -> None:
        self.path, self.notes = path, list[str]()
        table = read_table(path, _TimeTitles(TIME_NAMES), MAX_LOG_BYTES)
        self.names, units = map(list, zip(*map(_name_and_unit, table.names), strict=True))
        # RaceChrono follows the names with a row of units and a row of sources
        clock = self.names.index(next(name for name in TIME_NAMES if name in self.names))
        labels = 0
        while labels < min(2, len(table.rows) - 1) and self._is_labels(table.rows[labels], clock):
            labels += 1
        for column, cell in enumerate(table.rows[0][: len(units)] if labels else []):
            units[column] = units[column] or _unit_key(cell)
        self._sources = [title.partition("*")[2] for title in table.names]
        for column, cell in enumerate(table.rows[1][: len(units)] if labels == 2 else []):
            self._sources[column] = cell.rpartition(":")[2].strip().lower()
        self._table, self._units = replace(table, rows=table.rows[labels:], lines=table.lines[labels:]), units
        self._times = self._read_times(clock)

    @staticmethod
    def _is_labels(cells: list[str], clock: int) -> bool:
        numbers = [cell for cell in cells if re.fullmatch(r"[-+.,]*\d[.,\d]*(e[-+]?\d+)?", cell.strip().lower())]
        return not numbers and not re.search(r"\d", "".join(cells[clock : clock + 1]))

    def error(self, message: str) -> InputError:
        return InputError(message, self.path, self._table.header_line)

    def _size_of_unit(self, column: int, units: Mapping[str, float]) -> float | None:
        if (unit := self._units[column]) and unit not in units:
            raise self.error(f"'{self._table.names[column]}' is in an unknown unit. Use one of: {', '.join(units)}.")
        return units.get(unit)

    def _read_times(self, column: int) -> Floats:
        times = self._table.numbers_at(column)
        for row in np.flatnonzero(np.diff(times) < 0) + 1:
            message = f"time goes back from {times[row - 1]:g} to {times[row]:g}. Sort the rows, or split the rides."
            raise self._table.error(row, message)
        if times[-1] == times[0]:
            raise self.error("needs rows at two or more times.")
        size, step = self._size_of_unit(column, TIME_UNITS), np.median(np.diff(np.unique(times)))
        if size is None and step >= 1 and len(times) > 100:  # nobody logs a ride so slowly, so these are not seconds
            if not 2 <= step <= 200:
                raise self.error(f"its times are {step:g} apart, in no stated unit. Write 'time (s)', (ms) or (us).")
            size = TIME_UNITS["ms"]
            self.notes.append(f"Its times are {step:g} apart, so they are taken as milliseconds.")
        return times * (size or 1.0)

    def _best_column(self, name: str) -> int:
        """RaceChrono gives a speed from each source. The satellites' goes with the bearing; a wheel's slips."""
        ranks = {column: _rank(self._sources[column]) for column, each in enumerate(self.names) if each == name}
        best = min(ranks, key=ranks.__getitem__)
        if list(ranks.values()).count(ranks[best]) > 1:
            self.notes.append(f"It has several columns called '{name}', so column {best + 1} is used.")
        return best

    def find(self, choices: Sequence[Sequence[str]], units: Mapping[str, float]) -> Channel | None:
        """The first of `choices` whose names are all there. A row with a blank among them is left out."""
        names = next((names for names in choices if all(name in self.names for name in names)), None)
        if names is None:
            return None
        columns = [self._best_column(name) for name in names]
        sizes = [self._size_of_unit(column, units) for column in columns]
        if any(sizes) and not all(sizes):
            raise self.error(f"only some of {', '.join(names)} have a unit. Give it for each.")
        values = np.column_stack([self._table.numbers_at(column, blanks=True) for column in columns])
        for row, at in np.argwhere(np.abs(values) > LARGEST):
            raise self._table.error(row, f"'{names[at]}' is {values[row, at]:g}, which no ride gives. Empty the cell.")
        if (empty := np.isnan(values).all(axis=0)).any() and not empty.all():
            raise self.error(
                f"'{names[int(empty.argmax())]}' has no values. Fill it, with zeros if nothing was measured."
            )
        filled = ~np.isnan(values).any(axis=1)
        times, first = np.unique(self._times[filled], return_index=True)
        if len(times) < 2:
            return None
        return Channel(times, values[filled][first] * [size or 1.0 for size in sizes], all(sizes))

    def refuse_partial(self, choices: Sequence[Sequence[str]]) -> None:
        """Two axes out of three is a slip, not a choice."""
        for names in choices:
            missing = [name for name in names if name not in self.names]
            if missing and len(missing) < len(names) and (len(missing) == 1 or len(names[0]) > 4):
                raise self.error(f"has no column '{missing[0]}'. Add it, with zeros if nothing was measured.")
            for name in () if missing else names:
                if self.names.count(name) > 1 and "lateral_acc" not in self.names:
                    raise self.error(f"has two columns called '{name}'. Remove one.")
