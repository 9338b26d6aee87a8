"""A rider who looks ahead, chooses a speed and a lean, and gets that lean by counter-steering."""

import math
from collections.abc import Callable

from motorig.controls import Controls
from motorig.motion import Motion
from motorig.riders.rider import Rider
from motorig.riders.speed_plan import Style, plan_speeds, seen_curvature
from motorig.units import GRAVITY, TICK_S
from motorig.world.world import Probe, World

TICKS_PER_DECISION = 10
DECISION_S = TICKS_PER_DECISION * TICK_S
MUSCLE_LAG_S = 0.03
CRUISE_WITHOUT_ROAD = 20.0  # m/s

EXTRA_LEAN = 1.14  # wide tyres need more lean than a knife edge would
HOLDING_TORQUE = 18.0  # N m per rad of lean, out of the turn
LEAN_GAIN = 2.5  # 1/s
MAX_LEAN_STIFFNESS = 150.0  # N m/rad; a rider who corrects harder than this feeds the weave
PATH_FREQUENCY, PATH_DAMPING = 0.7, 0.9  # rad/s
PREVIEW_S = 0.3
MAX_LEAN = math.radians(45)


def _limit(value: float, most: float) -> float:
    return max(-most, min(most, value))


class VirtualRider(Rider):
    def __init__(self, world: World, sense: Callable[[float], Motion], style: Style | None = None) -> None:
        self._world, self._sense, self._style = world, sense, style or Style()
        if world.road is not None:
            self._curvature = seen_curvature(world.road).tolist()
            self._speeds = plan_speeds(world.road, self._style).tolist()
        self.restart(0.0)

    def restart(self, distance: float) -> None:
        self._probe = Probe(self._world, distance)
        self._controls = Controls()
        self._ticks = 0
        self._torque = self._speed_integral = 0.0
        self._cruise: float | None = None

    def step(self, time: float) -> Controls:
        if self._ticks % TICKS_PER_DECISION == 0:
            self._decide(self._sense(time))
        self._ticks += 1
        self._controls.steer_torque += (self._torque - self._controls.steer_torque) * TICK_S / MUSCLE_LAG_S
        return self._controls

    def _decide(self, motion: Motion) -> None:
        here = self._probe(motion.position[0], motion.position[1])
        speed, road = max(motion.speed, 3.0), self._world.road
        if road is None:
            self._cruise = self._cruise or (motion.speed if motion.speed > 5 else CRUISE_WITHOUT_ROAD)
            heading, bend, later_bend, target_speed, speeding_up = 0.0, 0.0, 0.0, self._cruise, 0.0
        else:
            now, soon, later = (road.station(here.distance + speed * PREVIEW_S * k) for k in (0, 1, 2))
            heading, bend, later_bend = float(road.heading[now]), self._curvature[soon], self._curvature[later]
            target_speed, speeding_up = self._speeds[now], (self._speeds[soon] - self._speeds[now]) / PREVIEW_S

        drift = speed * math.sin(motion.attitude[2] - heading)
        correction = -(PATH_FREQUENCY**2) * here.offset - 2 * PATH_DAMPING * PATH_FREQUENCY * drift
        lean, later_lean = (self._lean_for(speed**2 * k + _limit(correction, 3.0)) for k in (bend, later_bend))
        self._steer(motion, speed, lean, (later_lean - lean) / PREVIEW_S)
        self._pace(target_speed - motion.speed, speeding_up)

    @staticmethod
    def _lean_for(leftward_acceleration: float) -> float:
        return _limit(-EXTRA_LEAN * math.atan(leftward_acceleration / GRAVITY), MAX_LEAN)

    def _steer(self, motion: Motion, speed: float, lean: float, lean_rate: float) -> None:
        """A torque to the left leans the bike to the right."""
        roll, style = motion.attitude[0], self._style
        torque_per_rate = max(speed, 12.0) ** 2 / style.agility
        correction = min(LEAN_GAIN * torque_per_rate, MAX_LEAN_STIFFNESS) * (lean - roll)
        self._torque = _limit(HOLDING_TORQUE * roll + torque_per_rate * lean_rate + correction, style.max_torque)

    def _pace(self, shortfall: float, speeding_up: float) -> None:
        self._speed_integral = _limit(self._speed_integral + 0.3 * shortfall * DECISION_S, 1.0)
        acceleration = _limit(speeding_up + 1.5 * shortfall + self._speed_integral, 1.3 * self._style.braking)
        controls = self._controls
        controls.throttle = max(0.0, min(1.0, acceleration / 8))
        controls.front_brake = max(0.0, -acceleration / 13)
        controls.rear_brake = max(0.0, -acceleration / 30)
