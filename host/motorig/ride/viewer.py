"""A ride that is watched in the view, and the process that serves it. Nothing here waits for a page."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import webbrowser
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Self

from motorig.errors import InputError, RigError
from motorig.faults import Fault, FaultError
from motorig.files.output import unused_name
from motorig.processes import apart
from motorig.ride.options import RideOptions
from motorig.ride.outputs import open_stream
from motorig.ride.ride import Ride, State
from motorig.riders.head import Leaning
from motorig.riders.keys import KeysRider
from motorig.riders.rider import PersonOnRig
from motorig.signals import Floats
from motorig.telemetry.stream import Json, Sink, Stream
from motorig.world.scene import Scene

HEADSET_SILENT_S = 0.24  # with the period in which it is noticed, parking begins within 250 ms
FINISH_WITHIN_S = 5.0
MENU_TRACKS = ("oval", "lake", "flat")
HEADSET_LOST = Fault(
    "view", "headset_lost", "The headset stopped drawing. Check its cable, battery or Wi-Fi, then start a new ride."
)


class Viewer:
    """The view's process. It outlasts a ride, so that a headset stays in VR from one track to the next."""

    def __init__(self, host: str | None = None) -> None:
        command = [sys.executable, "-m", "motorig.view", *([host] if host else [])]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **apart())
        self.url: str = self._answer()["url"]
        self.tracks: dict[str, str] = {name: name for name in MENU_TRACKS}  # each one's name in the menu

    def invite(self) -> None:
        print(f"The view is at {self.url}", file=sys.stderr)
        # without a desktop, Python would start a text browser in the ride's own terminal
        has_desktop = sys.platform != "linux" or not {"DISPLAY", "WAYLAND_DISPLAY"}.isdisjoint(os.environ)
        if has_desktop and sys.stderr.isatty() and self.url.startswith("http:"):
            webbrowser.open(self.url)

    def _answer(self) -> Json:
        assert self.process.stdout
        answer: Json | None = json.loads(self.process.stdout.readline() or "null")
        if answer is None or "refusal" in answer:
            self.close()
            raise InputError(answer["refusal"]) if answer else RigError("The view stopped; its own message is above.")
        return answer

    def show(self, scene: Scene, about: Json, header: Json) -> None:
        """Returns once the process listens to the ride."""
        assert self.process.stdin
        with contextlib.suppress(OSError):  # its death is reported below
            pickle.dump((scene, about, header["bus"], header["commands"]), self.process.stdin)
            self.process.stdin.flush()
        self._answer()

    def close(self) -> None:
        if self.process.returncode is None:
            try:
                self.process.communicate(timeout=FINISH_WITHIN_S)
            except subprocess.TimeoutExpired:
                self.process.kill()


class _OnHeader:
    """A sink that wants the header alone, for the addresses in it."""

    def __init__(self, call: Callable[[Json], None]) -> None:
        self._call = call

    def begin(self, header: Json) -> None:
        self._call(header)

    def rows(self, batch: Floats) -> None: ...
    def event(self, event: Json) -> None: ...
    def end(self, summary: Json | None) -> None: ...


class ViewedRide(Ride):
    """A page acts on it only through the controls, `pause`, `resume`, `restart` and `stop`."""

    def __init__(self, options: RideOptions, viewer: Viewer, sinks: Sequence[Sink] = (), **stand_ins: Any) -> None:
        super().__init__(options, sinks, **stand_ins)
        self.viewer = viewer
        self.next_track: str | None = None  # which the menu chose
        self.calibrating = False
        self._by_keys = isinstance(self.rider, KeysRider)
        self._headset_heard_at: float | None = None
        if isinstance(self.rider, KeysRider | PersonOnRig):
            self.rider = Leaning(self.rider)
        self.starts_in_menu = isinstance(self.rider, Leaning)
        viewer.tracks[options.track] = self.world.name
        self.commands.on("track", lambda command: self._choose_track(command["index"]))
        self.commands.on("unattended", lambda _: self._pause_for_keys())
        self.commands.on("headset", self._hear_headset)
        self.commands.on("headset_off", lambda _: self._take_headset_off())
        self.commands.on("headset_lost", lambda _: self._lose_headset())
        self.each_period.append(self._watch_headset)

    def __enter__(self) -> Self:
        super().__enter__()
        self.event("view", url=self.viewer.url.partition("?")[0])  # the token stays out of the recording
        if self.starts_in_menu:
            self.pause()
        return self

    @property
    def moving(self) -> bool:
        """Or about to move again by itself."""
        return self.state in (State.RIDING, State.FALLEN)

    def _open_stream(self, header: Json, opened: ExitStack) -> Stream:
        on_the_bus = replace(self.options, fast=False)  # in lock-step too, as the view is in another process
        show = partial(self.viewer.show, Scene.of(self.world, self.vehicle.shape), self._about())
        sinks = [_OnHeader(show), *self._sinks]
        return open_stream(on_the_bus, header, self.files, self.signals, self.commands, sinks, opened)

    def _about(self) -> Json:
        view, platform = self.bench.view, self.bench.platform
        return {
            "tracks": [] if self.calibrating else list(self.viewer.tracks.values()),
            "track": list(self.viewer.tracks).index(self.options.track),
            "shape": self.vehicle.shape,
            "keys": self._by_keys,
            "calibrating": self.calibrating,
            "head_position": platform.head_position,
            **view.model_dump(),
            "cancel_motion": platform.kind == "real" if view.cancel_motion is None else view.cancel_motion,
        }

    def _choose_track(self, index: int) -> None:
        if self.state in (State.PAUSED, State.CRASHED) and not self.calibrating:
            self.next_track = dict(enumerate(self.viewer.tracks))[index]
            self.stop()

    def _pause_for_keys(self) -> None:
        if self._by_keys:
            self.pause()

    def _hear_headset(self, report: Json) -> None:
        self._move_head(float(report["leftward"]))
        self._headset_heard_at = self.time

    def _move_head(self, leftward: float) -> None:
        if isinstance(self.rider, Leaning):
            self.rider.move_head(leftward)

    def _take_headset_off(self) -> None:
        self._headset_heard_at = None
        self._move_head(0.0)
        self.pause()

    def _lose_headset(self) -> None:
        if self.moving and self._headset_heard_at is not None:
            self.fail(HEADSET_LOST)
        self._take_headset_off()

    def _watch_headset(self) -> None:
        heard_at = self._headset_heard_at
        if self.moving and heard_at is not None and self.time - heard_at > HEADSET_SILENT_S:
            raise FaultError(HEADSET_LOST.source, HEADSET_LOST.cause, HEADSET_LOST.message)


def ride_with_view(options: RideOptions, host: str | None, run: Callable[[Ride], object]) -> Ride:
    """Calls `run` with a ride, and with another for each track that the menu chooses. Returns the last."""
    if options.fast:
        raise InputError("The view shows a ride as it happens. Leave out --fast.")
    with contextlib.closing(Viewer(host)) as viewer:
        session = ViewedRide(options, viewer)
        viewer.invite()
        run(session)
        while session.next_track and not session.faults:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            if session.bench.has_hardware and not _confirmed(session.next_track):
                break
            out = options.out and unused_name(options.out)
            session = ViewedRide(replace(options, track=session.next_track, out=out), viewer)
            session.starts_in_menu = True
            run(session)
        return session


def _confirmed(track: str) -> bool:
    """A new ride arms the rig again, which no page may do."""
    print(f"The menu chose {track}. Press Enter to arm the rig for it, or Ctrl-C to end.", file=sys.stderr)
    return sys.stdin.isatty() and bool(sys.stdin.readline())
