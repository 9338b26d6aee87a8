"""The robot's autopilot: it turns the navigator's aim into a wanted speed and a heading error."""

import cmath
import math

from motorig.controls import Controls
from motorig.faults import FaultError
from motorig.riders.rider import Rider
from motorig.signals import Floats, Signals
from motorig.units import CUE_S, TICKS_PER_CUE
from motorig.vehicles.contact.route import Route
from motorig.vehicles.contact.vehicle import set_shares
from motorig.vehicles.skid_steer.beams import Scanner
from motorig.vehicles.skid_steer.navigator import Navigator, Stage
from motorig.vehicles.skid_steer.settings import RobotSettings, Stability
from motorig.vehicles.skid_steer.tree import Layout
from motorig.vehicles.vehicle import BODY_SIGNALS
from motorig.world.world import World

STILL = 0.02  # m/s
BRAKING_S = 3.0  # after which a stop is reported, even if the robot still slides
STUCK_S, STUCK_WITHIN = 8.0, 0.5  # s, m
_YAW_RATE = list(BODY_SIGNALS).index("angular_rate/z")
_SIGNALS = {
    "state": "",
    "distance": "m",
    "offset": "m",
    "wanted_speed": "m/s",
    "heading_error": "rad",
    "yaw_rate_error": "rad/s",
}


def stable_share(stability: Stability, yaw_rate_error: float) -> float:
    """The share of its wanted speed that the stability controller leaves the robot."""
    excess = max(abs(yaw_rate_error) - stability.threshold, 0.0)
    return max(1 - stability.gain * excess, stability.least_share) if stability.enabled else 1.0


class Pilot(Rider):
    def __init__(
        self, settings: RobotSettings, layout: Layout, world: World, body: Floats, scanner: Scanner, signals: Signals
    ) -> None:
        self._settings, self._layout, self._world, self._body, self._scanner = settings, layout, world, body, scanner
        self._signals, self._values = signals, signals.declare("pilot", _SIGNALS)
        self.restart(0.0)

    def restart(self, distance: float) -> None:
        self.route = Route(self._world, distance)
        self.navigator = Navigator(self._settings, self._layout, self.route, distance)
        self.controls, self.speed_limit = Controls(), math.inf
        self._ticks, self._scans, self._braked_s, self._stuck_s = 0, self._scanner.scans, 0.0, 0.0
        self._stuck_at = self.navigator.aim

    def step(self, time: float) -> Controls:
        if self._ticks % TICKS_PER_CUE == 0:
            self._decide()
        self._ticks += 1
        return self.controls

    def look(self, position: complex, yaw: float) -> None:
        """Called after each scan."""
        self.navigator.update(position, yaw, self._scanner.echoes)

    def _decide(self) -> None:
        x, y, _, _, _, yaw, speed = self._body[:7].tolist()
        position, navigator, settings = complex(x, y), self.navigator, self._settings
        if self._scans != self._scanner.scans:
            self._scans = self._scanner.scans
            self.look(position, yaw)
        self._watch_progress(position)
        if navigator.stage is Stage.EMERGENCY_STOP:
            return self._halt(position, speed)

        way = navigator.aim - position
        heading_error = math.remainder(cmath.phase(way) - yaw, math.tau)
        # the turn should be done by the time that the aim is reached
        yaw_rate_error = heading_error * speed / abs(way) - float(self._body[_YAW_RATE])
        wanted = min(navigator.speed_share * settings.guidance.cruise_speed, self.speed_limit)
        wanted *= stable_share(settings.stability, yaw_rate_error)
        self._values[:] = navigator.stage, navigator.distance, navigator.offset, wanted, heading_error, yaw_rate_error
        turn = math.degrees(heading_error) / settings.control.full_heading_error_deg
        set_shares(self.controls, wanted / settings.control.top_speed, 0.0, turn)
        return None

    def _watch_progress(self, position: complex) -> None:
        self._stuck_s += CUE_S
        if abs(position - self._stuck_at) > STUCK_WITHIN:
            self._stuck_at, self._stuck_s = position, 0.0
        elif self._stuck_s > STUCK_S:
            self.navigator.stop(f"It has not moved on for {STUCK_S:g} s: the ground is too steep, soft or slippery.")

    def _halt(self, position: complex, speed: float) -> None:
        navigator = self.navigator
        self._values[:] = navigator.stage, navigator.distance, navigator.offset, 0.0, 0.0, 0.0
        set_shares(self.controls, 0.0, 1.0, 0.0)
        self._braked_s += CUE_S
        if abs(speed) < STILL or self._braked_s > BRAKING_S:
            where = f"It waits at x = {position.real:.1f} m, y = {position.imag:.1f} m."
            raise FaultError("robot", "blocked", f"{navigator.why_stopped} {where} Clear its way, or drive it by keys.")
