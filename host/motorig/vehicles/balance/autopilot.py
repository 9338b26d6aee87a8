"""Steers the balancing robot towards a point a little way along the road."""

import math

from motorig.controls import Controls
from motorig.riders.rider import Rider
from motorig.vehicles.vehicle import Vehicle

YAW_RATE_PER_TORQUE = 0.08  # rad/s for each N m of the steering control
LOOK_AHEAD = 3.0  # m
STRIDE = 0.02
PULL_AWAY_S = 3.0


class LineFollower(Rider):
    def __init__(self, vehicle: Vehicle) -> None:
        self._vehicle = vehicle
        self.restart(0.0)

    def restart(self, distance: float) -> None:
        self._aim_at = distance + LOOK_AHEAD
        self._aim = self._vehicle.world.place_at(self._aim_at)[:2]
        self._started: float | None = None

    def step(self, time: float) -> Controls:
        x, y, _, _, _, yaw = self._vehicle.body[:6].tolist()
        if math.dist((x, y), self._aim) < LOOK_AHEAD:
            self._aim_at += STRIDE
            self._aim = self._vehicle.world.place_at(self._aim_at)[:2]
        self._started = time if self._started is None else self._started
        off_course = math.remainder(math.atan2(self._aim[1] - y, self._aim[0] - x) - yaw, math.tau)
        throttle = min((time - self._started) / PULL_AWAY_S, 0.9)
        return Controls(throttle=throttle, steer_torque=off_course / YAW_RATE_PER_TORQUE)
