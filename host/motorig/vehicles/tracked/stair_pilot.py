"""An autopilot that also slows for the stairs on its map, and works the front tracks on them."""

import cmath
import math
from itertools import pairwise

from motorig.vehicles.skid_steer.pilot import Pilot
from motorig.vehicles.tracked.settings import TrackedSettings

STAIR_SPEED = 0.3  # m/s
CLIMBING_ANGLE = math.radians(38)  # above the horizon: a little steeper than stairs
LOWEST_ANGLE = math.radians(-25)
ANGLE_TOLERANCE = math.radians(3)
SAMPLE_SPACING, STEP_HEIGHT = 0.1, 0.06  # m; ground that rises more in one spacing is a step
WARNING = 1.2  # m beyond the front tracks, which is room to slow down in


class StairPilot(Pilot):
    _settings: TrackedSettings

    def look(self, position: complex, yaw: float) -> None:
        super().look(position, yaw)
        half, front = self._settings.tracks.length / 2, self._settings.front_tracks
        steps = self._steps(position, yaw, -half - self._layout.radius, half + front.length + WARNING)
        self.speed_limit = STAIR_SPEED if steps else math.inf
        wanted = math.radians(front.angle_deg)
        if steps:
            # Raised to mount the first step, they then lie along the flight, and at its top reach down for the landing.
            climbing = any(rise > 0 and ahead > half for ahead, rise in steps)
            wanted = max(CLIMBING_ANGLE * climbing + float(self._body[4]), LOWEST_ANGLE)
        error = wanted - self._signals["robot/front_angle"]
        self.controls.shift = 0 if abs(error) < ANGLE_TOLERANCE else 1 if error > 0 else -1

    def _steps(self, position: complex, yaw: float, start: float, end: float) -> list[tuple[float, float]]:
        """How far ahead each is, and its rise."""
        places = [start + index * SAMPLE_SPACING for index in range(round((end - start) / SAMPLE_SPACING) + 1)]
        points = (position + cmath.rect(ahead, yaw) for ahead in places)
        rises = (b - a for a, b in pairwise(self.route.probe(point.real, point.imag).height for point in points))
        return [(ahead, rise) for ahead, rise in zip(places, rises, strict=False) if abs(rise) > STEP_HEIGHT]
