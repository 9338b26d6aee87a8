"""Plug in a rider, and step the ride: push the bar to the left, and the bike leans to the right."""

import math

from motorig import Controls, Ride, RideOptions, Rider


class Push(Rider):
    def step(self, time: float) -> Controls:
        return Controls(throttle=0.15, steer_torque=10.0 if time > 0.5 else 0.0)


with Ride(RideOptions(track="flat", start_speed=20.0, seconds=1.2, fast=True), rider=Push()) as ride:
    while not ride.finished:
        ride.step()
    print(f"lean to the right: {math.degrees(ride.signals['vehicle/position/roll']):.1f} degrees")
