"""What lies between the rider's hands and the vehicle: nothing, or the two boards."""

from collections.abc import Callable
from contextlib import ExitStack, closing, suppress

from motorig.boards.emulated import emulate_board
from motorig.boards.handlebar import Handlebar
from motorig.boards.sensors import Sensors
from motorig.boards.settings import HandlebarSettings
from motorig.controls import Controls
from motorig.faults import FaultError
from motorig.ride.bench import BenchSettings
from motorig.ride.options import RideOptions
from motorig.signals import Signals
from motorig.telemetry.stream import Json
from motorig.units import TICK_HZ


class Cockpit:
    """No boards: the vehicle gets the rider's controls as they are."""

    bar_inertia = 0.0  # kg m² that a bar brings to the steering

    def start(self, wait: Callable[[], None]) -> None:
        """Connect, arm and fade in. `wait` lets a tick pass."""

    def describe(self) -> Json:
        """For the recording's header."""
        return {}

    def read(self, hands: Controls) -> Controls:
        """Once a tick: the controls for the vehicle. Raises FaultError."""
        return hands

    def steer(self, angle: float, rate: float, coupling: float) -> None:
        """Once a tick: the vehicle's steering, for the bar to follow with this share of its coupling."""

    def retune(self, settings: HandlebarSettings) -> None:
        """Change the handlebar's gains while it runs."""

    def release(self) -> bool:
        """Once a tick, instead of the other two, when the ride is over. True once the bar is free."""
        return True

    def close(self) -> None:
        pass


class BoardCockpit(Cockpit):
    def __init__(self, kind: str, bench: BenchSettings, signals: Signals) -> None:
        with ExitStack() as opened:
            self.emulated = {
                "handlebar": opened.enter_context(closing(emulate_board(kind, bench.handlebar, signals))),
                "sensors": opened.enter_context(closing(emulate_board(kind, bench.sensors, signals))),
            }
            self._opened = opened.pop_all()
        self.handlebar = Handlebar(self.emulated["handlebar"].port, bench.handlebar, signals)
        self.sensors = Sensors(self.emulated["sensors"].port, bench.sensors, signals)
        self.bar_inertia = bench.handlebar.bar_inertia
        self._controls = Controls()

    def start(self, wait: Callable[[], None]) -> None:
        def pass_tick() -> None:
            wait()
            for board in self.emulated.values():
                board.tick()
            for link in (self.handlebar.link, self.sensors.link):
                link.poll()  # or the one that is waiting its turn would overflow

        self.handlebar.connect(pass_tick)
        self.sensors.connect(pass_tick)
        self.handlebar.arm(pass_tick)
        for _ in range(round(self.handlebar.settings.fade_in_s * TICK_HZ)):
            self.steer(0.0, 0.0, 1.0)
            wait()
            self.read(Controls())

    def read(self, hands: Controls) -> Controls:
        for board in self.emulated.values():
            board.touch(hands)
            board.tick()
        for link in (self.handlebar.link, self.sensors.link):
            link.poll()
            link.check()
        controls = self._controls
        controls.lean, controls.shift, controls.starter = hands.lean, hands.shift, hands.starter
        controls.automatic = hands.automatic
        self.sensors.read_into(controls)
        controls.steer_torque = self.handlebar.reaction
        return controls

    def steer(self, angle: float, rate: float, coupling: float) -> None:
        self.handlebar.command(angle, rate, coupling=coupling)

    def retune(self, settings: HandlebarSettings) -> None:
        self.handlebar.retune(settings)

    def release(self) -> bool:
        with suppress(FaultError):  # a board that cannot be reached lets go by its own timeout
            self.handlebar.release()
            self.emulated["handlebar"].touch(Controls())
            self.emulated["handlebar"].tick()
            self.handlebar.link.poll()
            return self.handlebar.mode in ("disarmed", "faulted")
        return True

    def close(self) -> None:
        self._opened.close()


def open_cockpit(options: RideOptions, bench: BenchSettings, signals: Signals) -> Cockpit:
    kind = options.boards or "sim"
    return Cockpit() if kind == "none" else BoardCockpit(kind, bench, signals)
