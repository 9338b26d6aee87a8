"""Drives the chassis along its route by pure pursuit."""

import math

import numpy as np
from scipy.ndimage import minimum_filter1d

from motorig.controls import Controls
from motorig.riders.rider import Rider
from motorig.signals import Floats
from motorig.units import CUE_S
from motorig.vehicles.chassis.settings import ChassisSettings
from motorig.vehicles.contact.route import Route
from motorig.vehicles.contact.vehicle import set_shares
from motorig.world.road import Road
from motorig.world.world import World

CRUISE_SHARE = 0.6  # of the top speed
CORNERING_SHARE = 0.5  # of what the steering allows, which leaves some for corrections
LOOK_AHEAD_S = 0.8
SPEED_LAG_S = 0.5
BRAKING = 1.5  # m/s²


def steer_lock(settings: ChassisSettings, speed: float) -> float:
    """The angle that a full push on the bar asks for."""
    motors = settings.motors
    return min(math.radians(motors.steer_lock_deg), math.atan2(motors.cornering * settings.body.length, speed**2))


def _safe_speeds(road: Road, cruise: float, cornering: float) -> Floats:
    """For each station, the speed of the tightest bend within braking distance."""
    in_bends = np.minimum(np.sqrt(cornering / (np.abs(road.curvature) + 1e-12)), cruise)
    window = 2 * round(cruise**2 / (2 * BRAKING) / road.spacing) + 1
    return np.asarray(minimum_filter1d(in_bends, window, mode="wrap" if road.closed else "nearest"))


class ChassisDriver(Rider):
    def __init__(self, settings: ChassisSettings, world: World, body: Floats, mass: float) -> None:
        self._settings, self._world, self._body = settings, world, body
        motors = settings.motors
        self._cruise = CRUISE_SHARE * motors.top_speed
        cornering = CORNERING_SHARE * motors.cornering
        self._speeds = _safe_speeds(world.road, self._cruise, cornering) if world.road else None
        self._torque_per_speed = mass / 4 * settings.wheels.radius / SPEED_LAG_S
        self._controls = Controls()
        self.restart(0.0)

    def restart(self, distance: float) -> None:
        self._route, self._distance, self._due = Route(self._world, distance), distance, 0.0

    def step(self, time: float) -> Controls:
        if time < self._due:
            return self._controls
        self._due = time + CUE_S
        x, y, _, _, _, yaw, speed = self._body[:7].tolist()
        self._distance, _ = self._route.locate(x, y, self._distance)
        road, motors = self._world.road, self._settings.motors
        wanted = self._cruise if road is None or self._speeds is None else self._speeds[road.station(self._distance)]
        torque = float(wanted - speed) * self._torque_per_speed
        drive = max(torque, 0.0) / max(motors.wheel_torque, 1e-9)
        brake = -torque / max(motors.brake_torque, 1e-9)
        turn = self._steer_angle(x, y, yaw, speed) / steer_lock(self._settings, speed)
        return set_shares(self._controls, drive, brake, turn)

    def _steer_angle(self, x: float, y: float, yaw: float, speed: float) -> float:
        """That of the arc from the rear axle to a point ahead."""
        wheelbase = self._settings.body.length
        aim_x, aim_y, _ = self._route.point(self._distance + max(wheelbase, LOOK_AHEAD_S * speed))
        east, north = aim_x - x + wheelbase / 2 * math.cos(yaw), aim_y - y + wheelbase / 2 * math.sin(yaw)
        return math.atan2(2 * wheelbase * math.sin(math.atan2(north, east) - yaw), math.hypot(east, north))
