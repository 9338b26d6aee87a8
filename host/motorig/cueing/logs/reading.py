"""Reads any ride: a recording, a RaceChrono or phyphox export, or a plain CSV."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np

from motorig.cueing.logs.columns import (
    ANGLE_UNITS,
    FORCE_UNITS,
    MAX_LOG_BYTES,
    RATE_UNITS,
    SPEED_UNITS,
    Channel,
    Columns,
)
from motorig.cueing.logs.inertial import Inertial
from motorig.cueing.logs.mounting import Hints
from motorig.cueing.logs.recorded import read_recording
from motorig.cueing.logs.satellite import satellite_motion
from motorig.cueing.motion_log import COLUMNS, MotionLog
from motorig.errors import InputError
from motorig.files.archive import reading_through
from motorig.files.text import read_bytes
from motorig.signals import Floats
from motorig.units import CUE_S

LONGEST_S = 4 * 3600
LISTED_GAPS = 5
# The files of a phyphox export that hold motion. The first force found is used, so the one with gravity leads.
PHYPHOX_FILES = ("accelerometer", "linear accelerometer", "linear acceleration", "gyroscope", "location", "raw data")


def _triples(*patterns: str) -> list[list[str]]:
    return [[pattern.format(axis) for axis in "xyz"] for pattern in patterns]


OUR_FORCE = _triples("specific_force_{}", "f{}", "f_{}")
OUR_RATE = [*_triples("angular_rate_{}"), ["roll_rate", "pitch_rate", "yaw_rate"], ["p", "q", "r"]]
FORCE = _triples(
    *("acceleration_{}", "accelerometer_{}", "accel_{}", "accel{}", "acc_{}", "acc{}", "a{}", "a_{}"),
    *("{}_acc", "{}_acceleration", "linear_acceleration_{}"),
)
RATE = _triples(
    *("gyroscope_{}", "gyro_{}", "gyro{}", "gyr_{}", "g{}", "g_{}", "w{}", "w_{}", "omega_{}"),
    *("angular_velocity_{}", "{}_rate_of_rotation"),
)


def read_log(path: Path, hints: Hints | None = None) -> MotionLog:
    suffix = path.suffix.lower()
    if suffix == ".mcap":
        return read_recording(path)
    if suffix in (".xls", ".xlsx"):
        raise InputError("is a spreadsheet. Export the ride as CSV instead.", path)
    tables = _zipped(path) if suffix == ".zip" else [Columns(each) for each in _with_companions(path)]
    if not tables:
        raise InputError("holds no Accelerometer.csv. In phyphox, export an experiment with motion as CSV.", path)
    return _Reader(path, tables).motion(hints or Hints())


def _phyphox_files(names: Sequence[str]) -> list[str]:
    by_name = {PurePosixPath(name).name.lower(): name for name in names}
    return [by_name[f"{stem}.csv"] for stem in PHYPHOX_FILES if f"{stem}.csv" in by_name]


def _with_companions(path: Path) -> list[Path]:
    """phyphox writes a file for each sensor."""
    if not path.is_dir() and not (path.exists() and path.stem.lower() in PHYPHOX_FILES[:-1]):
        return [path]
    folder = path if path.is_dir() else path.parent
    return [folder / name for name in _phyphox_files([each.name for each in folder.iterdir()])]


def _zipped(path: Path) -> list[Columns]:
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, MAX_LOG_BYTES))) as archive:
            names = _phyphox_files(archive.namelist())
            if sum(archive.getinfo(name).file_size for name in names) > MAX_LOG_BYTES:
                raise InputError(f"unpacks to over {MAX_LOG_BYTES / 1e6:g} MB. Export a shorter ride.", path)
            members = {path / PurePosixPath(name).name: archive.read(name) for name in names}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot be unpacked ({error}). Export it again.", path) from None
    with reading_through({name.as_posix(): data for name, data in members.items()}):
        return [Columns(name) for name in members]


class _Reader:
    def __init__(self, path: Path, tables: list[Columns]) -> None:
        self._path, self._tables = path, tables

    def _find(self, choices: Sequence[Sequence[str]], units: Mapping[str, float]) -> Channel | None:
        return next(filter(None, (table.find(choices, units) for table in self._tables)), None)

    def _single(self, names: str, units: Mapping[str, float], times: Floats) -> Floats | None:
        channel = self._find([[name] for name in names.split()], units)
        return None if channel is None else channel.at(times)[:, 0]

    def _times(self, channels: Sequence[Channel]) -> Floats:
        start, end = max(each.times[0] for each in channels), min(each.times[-1] for each in channels)
        if not 2 * CUE_S <= end - start <= LONGEST_S:
            advice = f"It must last from {2 * CUE_S} s to {LONGEST_S / 3600:g} hours. Check the times and their unit."
            raise InputError(f"has {max(end - start, 0):g} s of motion. {advice}", self._path)
        return np.asarray(start + CUE_S * np.arange(int((end - start) / CUE_S + 1e-6) + 1))

    def motion(self, hints: Hints) -> MotionLog:
        ours = self._find(OUR_FORCE, FORCE_UNITS)
        force, rate = ours or self._find(FORCE, FORCE_UNITS), self._find(OUR_RATE + RATE, RATE_UNITS)
        for table in self._tables:
            table.refuse_partial((OUR_FORCE if ours or not force else []) + ([] if force else FORCE))
            table.refuse_partial(OUR_RATE[:1] if rate else OUR_RATE + RATE)
        needed = [channel for channel in (force, rate) if channel] if force else self._needed_without_sensors()
        times = self._times(needed)
        log = self._inertial(force, rate, times, hints, bool(ours)) if force else self._satellite(times, hints)
        log.notes[:0] = dict.fromkeys(note for table in self._tables for note in table.notes)
        if (rpm := self._single("engine_rpm rpm", {"rpm": 1.0}, times)) is not None:
            log.rows[:, COLUMNS["engine_rpm"]] = rpm
        if (state := self._single("ride_state", {}, times)) is not None:  # an exported ride, with its pauses
            log.present &= state == 0
        log.rows[:, COLUMNS["time"]] = times - (times[0] if times[0] > LONGEST_S else 0)
        self._mark_gaps(log, needed, times)
        return log

    def _needed_without_sensors(self) -> list[Channel]:
        speed = self._find([["speed"], ["velocity"]], SPEED_UNITS)
        if speed is None or not any(
            {"bearing", "direction", "lateral_acc", "lateral_acceleration"} & set(t.names) for t in self._tables
        ):
            raise self._tables[0].error(
                "has no motion that can be read. It needs time, specific_force/x, /y and /z, and angular_rate/x, /y "
                "and /z; or a logger's ax, ay, az, gx, gy and gz; or speed and bearing."
            )
        return [speed]

    def _inertial(self, force: Channel, rate: Channel | None, times: Floats, hints: Hints, ours: bool) -> MotionLog:
        rates = rate.at(times) if rate else np.zeros((len(times), 3))
        inertial = Inertial(self._path, force.at(times), rates, self._single("speed velocity", SPEED_UNITS, times))
        if not force.has_unit:
            inertial.guess_force_unit(ours)
        if rate is None:
            inertial.notes.append("It has no angular rate, so no turning is cued.")
        elif not rate.has_unit:
            inertial.guess_rate_unit(ours)
        return inertial.motion(hints, ours, self._single("position_roll", ANGLE_UNITS, times))

    def _satellite(self, times: Floats, hints: Hints) -> MotionLog:
        speed, bearing = self._single("speed velocity", SPEED_UNITS, times), None
        if compass := self._find([["bearing"], ["direction"]], ANGLE_UNITS):
            angles = compass.values if compass.has_unit else np.radians(compass.values)
            bearing = replace(compass, values=np.unwrap(angles, axis=0)).at(times)[:, 0]
        along = self._acceleration("longitudinal", times)
        across = self._acceleration("lateral", times)
        if speed is None or (bearing is None and across is None):
            raise self._tables[0].error("has no values for its bearing or its lateral acceleration.")
        return satellite_motion(speed, bearing, along, across, hints.upright)

    def _acceleration(self, way: str, times: Floats) -> Floats | None:
        channel = self._find([[f"{way}_acc"], [f"{way}_acceleration"]], FORCE_UNITS)
        if channel and not channel.has_unit:
            raise self._tables[0].error(f"its {way} acceleration may be in g or m/s². Write '{way}_acc (g)' or (m/s²).")
        return None if channel is None else channel.at(times)[:, 0]

    @staticmethod
    def _mark_gaps(log: MotionLog, channels: Sequence[Channel], times: Floats) -> None:
        found, shift = [channel.gaps() for channel in channels], float(log["time"][0] - times[0])
        if bridged := max(count for count, _ in found):
            log.notes.append(f"Short gaps that were bridged: {bridged}.")
        for start, end in sorted({gap for _, gaps in found for gap in gaps}):
            log.present[(times > start) & (times < end)] = False
            if log.gaps and start + shift < log.gaps[-1][1]:
                log.gaps[-1] = (log.gaps[-1][0], max(log.gaps[-1][1], end + shift))
            else:
                log.gaps.append((start + shift, end + shift))
        log.notes += [
            f"It has a gap from {a:.2f} s to {b:.2f} s, in which the cues fade." for a, b in log.gaps[:LISTED_GAPS]
        ]
        if len(log.gaps) > LISTED_GAPS:
            log.notes.append(f"It has {len(log.gaps) - LISTED_GAPS} more long gaps.")
