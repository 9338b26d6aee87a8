"""Watches a running ride's signals: how often they come and change, how late, and their values."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

import numpy as np

from motorig.errors import RigError
from motorig.signals import Floats
from motorig.telemetry.bus import Subscriber, default_address
from motorig.telemetry.delays import percentiles_ms
from motorig.telemetry.export import at_rate, choose_signals
from motorig.telemetry.stream import Json

KEPT_DELAYS = 10_000


class Watcher:
    def __init__(self, patterns: Sequence[str], echo: Callable[[str], None] | None, echo_hz: float) -> None:
        self._patterns, self._echo, self._echo_hz = patterns, echo, echo_hz
        self._rows = 0

    def begin(self, header: Json) -> None:
        self._header = header
        self._names = choose_signals(self._patterns, header["signals"])
        self._columns = [list(header["signals"]).index(name) for name in self._names]
        self._changes, self._rows = np.zeros(len(self._names)), 0
        self._delays: deque[float] = deque(maxlen=KEPT_DELAYS)
        if self._echo:
            self._echo(",".join(self._names))

    def rows(self, batch: Floats) -> None:
        chosen = batch[:, self._columns]
        if not self._rows:
            self._last, self._started = chosen[0], time.perf_counter()
        self._changes += np.count_nonzero(np.diff(chosen, axis=0, prepend=[self._last]), axis=0)
        self._last, self._rows = chosen[-1], self._rows + len(batch)
        self._delays.append(time.perf_counter() - self._subscriber.sent_ns * 1e-9)
        if self._echo:
            for row in at_rate(chosen, self._echo_hz, self._header["step_s"]):
                self._echo(",".join(f"{value:.7g}" for value in row))

    def event(self, event: Json) -> None:
        pass

    def end(self, summary: Json | None) -> None:
        pass

    def watch(self, address: str | None, seconds: float, wait_s: float) -> Json:
        address = address or default_address()
        with closing(Subscriber(address, self)) as self._subscriber, suppress(KeyboardInterrupt):
            deadline = time.perf_counter() + wait_s
            while time.perf_counter() < (self._started + seconds if self._rows else deadline):
                if self._subscriber.deliver(100) and self._subscriber.ended:
                    break
        if not self._rows:
            raise RigError(f"No ride is publishing on {address}. Start one without --fast, or name its --bus.")
        return self._summary(time.perf_counter() - self._started)

    def _summary(self, elapsed: float) -> Json:
        rate = self._rows / elapsed
        return {
            "rate_hz": rate,
            "bytes_per_s": 8 * rate * len(self._header["signals"]),
            "delay": percentiles_ms(list(self._delays)),
            "lost_batches": self._subscriber.lost_batches,
            "signals": {
                name: {
                    "unit": self._header["signals"][name],
                    "value": float(value) if np.isfinite(value) else None,
                    "rate_hz": rate,
                    "changes_hz": changes / elapsed,
                    "bytes_per_s": 8 * rate,
                }
                for name, value, changes in zip(self._names, self._last, self._changes, strict=True)
            },
        }


def describe_topics(result: Json) -> str:
    width = max(map(len, result["signals"]))
    lines = [f"{'signal':{width}}  {'value':>12} {'unit':8} {'rows/s':>7} {'changes/s':>10} {'kB/s':>6}"]
    for name, each in result["signals"].items():
        value = "" if each["value"] is None else f"{each['value']:.5g}"
        rates = f"{each['rate_hz']:7.0f} {each['changes_hz']:10.0f} {each['bytes_per_s'] / 1e3:6.1f}"
        lines.append(f"{name:{width}}  {value:>12} {each['unit']:8} {rates}")
    total = (
        f"The whole bus carries {result['bytes_per_s'] / 1e3:.0f} kB/s, and lost {result['lost_batches']} batches. "
        "Delay from the ride to here: median {p50_ms:.2f} ms, 99 % under {p99_ms:.2f} ms.".format(**result["delay"])
    )
    return "\n".join([*lines, total])
