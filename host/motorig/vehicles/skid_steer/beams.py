"""Nine pencil beams in the plane of the hull, each read 25 times a second."""

import math

import numpy as np

from motorig.motion import Vector
from motorig.signals import Floats, Signals
from motorig.units import TICK_HZ
from motorig.vehicles.skid_steer.settings import Beams
from motorig.world.world import Hit, World

ANGLES_DEG = (90, 60, 30, 10, 0, -10, -30, -60, -90)  # to the left
TICKS_PER_SCAN = TICK_HZ // 25

Echo = tuple[Vector, Vector]  # where in the world it came from, and the beam's direction


def beam_name(angle_deg: int) -> str:
    return "ahead" if angle_deg == 0 else f"{'left' if angle_deg > 0 else 'right'}{abs(angle_deg)}"


def _to_world(attitude: list[float], x: float, y: float, z: float) -> Vector:
    roll, pitch, yaw = attitude
    y, z = y * math.cos(roll) - z * math.sin(roll), y * math.sin(roll) + z * math.cos(roll)
    x, z = x * math.cos(pitch) + z * math.sin(pitch), z * math.cos(pitch) - x * math.sin(pitch)
    return x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw), z


class Scanner:
    def __init__(self, settings: Beams, seed: int, world: World, body: Floats, signals: Signals) -> None:
        self._settings, self._world, self._body = settings, world, body
        self._random = np.random.default_rng(seed)
        self.ranges = signals.declare("robot/range", dict.fromkeys(map(beam_name, ANGLES_DEG), "m"))  # 0: no echo
        self.echoes: list[Echo | None] = []
        self.scans = 0  # completed
        self.restart()

    def restart(self) -> None:
        self.ranges[:], self.echoes, self._phase = 0.0, [None] * len(ANGLES_DEG), 0

    def step(self) -> None:
        """The beams take turns, one in a tick, because all nine would make that tick late."""
        if self._phase < len(ANGLES_DEG):
            self._fire(self._phase)
        self._phase = (self._phase + 1) % TICKS_PER_SCAN
        self.scans += self._phase == len(ANGLES_DEG)

    def _fire(self, beam: int) -> None:
        settings, angle = self._settings, math.radians(ANGLES_DEG[beam])
        x, y, z, *attitude = self._body[:6].tolist()
        mast = _to_world(attitude, 0.0, 0.0, settings.height)
        origin = x + mast[0], y + mast[1], z + mast[2]
        way = _to_world(attitude, math.cos(angle), math.sin(angle), 0.0)
        self.ranges[beam], self.echoes[beam] = 0.0, None
        hit = self._world.cast_ray(origin, way, settings.range)
        if hit is None:
            return
        # a matt target's echo falls with the square of its range
        needed = settings.least_reflectivity * (hit.distance / settings.range) ** 2
        if self._brightness(hit, _along(origin, way, hit.distance), way) >= needed:
            distance = max(hit.distance + self._random.normal(0.0, settings.noise), 1e-3)
            self.ranges[beam], self.echoes[beam] = distance, (_along(origin, way, distance), way)

    def _brightness(self, hit: Hit, point: Vector, way: Vector) -> float:
        """Reflectivity times the cosine of the incidence."""
        obstacle = hit.obstacle
        if obstacle is None:
            reflectivity, normal = self._settings.ground_reflectivity, self._world.surface(*point[:2]).normal
        else:
            reflectivity = obstacle.reflectivity
            normal = (point[0] - obstacle.x) / obstacle.radius, (point[1] - obstacle.y) / obstacle.radius, 0.0
        return reflectivity * abs(normal[0] * way[0] + normal[1] * way[1] + normal[2] * way[2])


def _along(origin: Vector, way: Vector, distance: float) -> Vector:
    return origin[0] + distance * way[0], origin[1] + distance * way[1], origin[2] + distance * way[2]
