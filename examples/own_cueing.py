"""Plug in a cueing algorithm: tilt the platform so that gravity stands in for acceleration."""

import math

from motorig import Cueing, MemorySink, Motion, Pose, Ride, RideOptions


class TiltOnly(Cueing):
    pitch = 0.0

    def step(self, motion: Motion | None) -> Pose:
        """Called at 250 Hz. Whatever it returns, the envelope keeps the platform within its limits."""
        forward = motion.specific_force[0] if motion else 0.0
        self.pitch += 0.01 * (-0.2 * forward / 9.81 - self.pitch)
        return 0.0, 0.0, 0.0, 0.0, self.pitch, 0.0


memory = MemorySink()
with Ride(RideOptions(start_speed=5.0, seconds=2.0, fast=True), [memory], cueing=TiltOnly()) as ride:
    ride.run()
print(f"nose up by at most: {-math.degrees(memory.arrays()['rig/command/pitch'].min()):.1f} degrees")
