"""A motorcycle that can be ridden."""

import math
from typing import Any

from motorig._physics import ffi, lib
from motorig.controls import Controls
from motorig.motion import Motion
from motorig.riders.rider import Rider
from motorig.riders.virtual import VirtualRider
from motorig.signals import Signals
from motorig.units import GRAVITY, TICK_S
from motorig.vehicles.motorcycle.linkage import shock_polynomial
from motorig.vehicles.motorcycle.settings import MotorcycleSettings, Wheel
from motorig.vehicles.motorcycle.tree import motorcycle_xml
from motorig.vehicles.multibody import Multibody, divergence
from motorig.vehicles.vehicle import Vehicle
from motorig.world.world import Probe, World

SETTINGS = MotorcycleSettings
FALLEN_ROLL, FALLEN_PITCH = math.radians(65), math.radians(60)

# In the order of mr_wheel_report and mr_motorcycle_report.
_WHEEL_SIGNALS = {
    "load": "N",
    "slip": "",
    "sideslip": "rad",
    "camber": "rad",
    "force_x": "N",
    "force_y": "N",
    "moment_z": "N m",
}
_SIGNALS = {
    "steer/angle": "rad",
    "steer/rate": "rad/s",
    "suspension/fork": "m",
    "suspension/swing_arm": "rad",
    **{f"tyre/{end}/{name}": unit for end in ("front", "rear") for name, unit in _WHEEL_SIGNALS.items()},
}


class Motorcycle(Vehicle):
    start_speed = 15.0

    def __init__(self, settings: MotorcycleSettings, world: World, signals: Signals) -> None:
        super().__init__(world, signals)
        self.settings = settings
        self._report = signals.declare("vehicle", _SIGNALS)
        self.c = bike = ffi.new("mr_motorcycle *")
        self.multibody = tree = Multibody(motorcycle_xml(settings), ffi.addressof(bike, "tree"))
        bike.ground = world.ground
        bike.report = ffi.cast("mr_motorcycle_report *", self._report.ctypes.data)
        bike.sensor.motion = ffi.cast("mr_body_motion *", self.body.ctypes.data)
        bike.sensor.body, bike.sensor.head = tree.body("frame"), (settings.head[0], 0.0, settings.head[1])
        for joint in ("steer", "fork", "swing_arm", "front_spin", "rear_spin"):
            setattr(bike, joint, tree.joint(joint))

        bodies = [body for _, body in settings.bodies]
        wheelbase = settings.bodies.front_wheel.centre[0]
        front_load = GRAVITY * sum(body.mass * body.centre[0] for body in bodies) / wheelbase
        rear_load = GRAVITY * sum(body.mass for body in bodies) - front_load
        self._fit_wheel(bike.front, settings.front, "front_wheel", "lower_fork", front_load)
        self._fit_wheel(bike.rear, settings.rear, "rear_wheel", "swing_arm", rear_load)
        self._fit_suspension(front_load)

        aero = settings.aero
        pressure = aero.air_density * aero.area / 2
        bike.aero_point = (aero.at[0], 0.0, aero.at[1])
        bike.drag, bike.lift, bike.pitch_moment = (pressure * k for k in (aero.drag, aero.lift, aero.pitch * wheelbase))
        bike.max_drive_torque, bike.max_power = settings.drive.max_wheel_torque, settings.drive.max_power
        bike.front_brake_torque, bike.rear_brake_torque = settings.front.brake_torque, settings.rear.brake_torque

    def _fit_wheel(self, wheel: Any, settings: Wheel, body: str, carrier: str, static_load: float) -> None:
        wheel.body, wheel.carrier = self.multibody.body(body), self.multibody.body(carrier)
        wheel.radius, wheel.static_load = getattr(self.settings.bodies, body).centre[1], static_load
        wheel.crown_radius, wheel.radial_stiffness = settings.crown_radius, settings.radial_stiffness
        wheel.tyre = {**settings.magic_formula, "relaxation": settings.relaxation}

    def _fit_suspension(self, front_load: float) -> None:
        bike, settings = self.c, self.settings
        steering, fork, shock = settings.steering, settings.fork, settings.shock
        lock = math.radians(steering.lock_deg)
        unsprung_weight = GRAVITY * (settings.bodies.lower_fork.mass + settings.bodies.front_wheel.mass)
        bike.steer_stops = (-lock, lock, steering.lock_coefficient, steering.lock_coefficient)
        bike.fork_stops = (-fork.extension, fork.compression, fork.stop_coefficient, fork.stop_coefficient)
        bike.fork_preload = (front_load - unsprung_weight) * math.cos(math.radians(steering.rake_deg))
        bike.shock_stops = (shock.min_length, shock.max_length, shock.bump_coefficient, shock.rebound_coefficient)
        bike.shock_length = shock_polynomial(shock, lib.MR_LINKAGE_TERMS)
        bike.shock_stiffness, bike.shock_damping = shock.stiffness, shock.damping
        bike.shock_free_length = shock.free_length

    def place(self, distance: float, speed: float) -> None:
        bike = self.c
        x, y, heading = self.world.place_at(distance)
        surface = Probe(self.world, distance)(x, y)
        self.multibody.reset((x, y, surface.height), heading, surface.normal, speed)
        for wheel, spin in ((bike.front, bike.front_spin), (bike.rear, bike.rear_spin)):
            self.multibody.data.qvel[spin.velocity] = speed / wheel.radius
            wheel.hint = self.world.hint_at(distance)
        lib.mr_motorcycle_start(bike)

    def step(self, controls: Controls) -> None:
        self.c.controls = (controls.throttle, controls.front_brake, controls.rear_brake, controls.steer_torque)
        if not lib.mr_motorcycle_step(self.c, TICK_S):
            raise divergence()

    def autopilot(self) -> Rider:
        return VirtualRider(self.world, self.motion)

    @property
    def fallen(self) -> bool:
        return bool(abs(self.body[3]) > FALLEN_ROLL or abs(self.body[4]) > FALLEN_PITCH)

    @property
    def steering(self) -> tuple[float, float]:
        report = self.c.report
        return report.steer_angle, report.steer_rate

    def share_steering_inertia(self, bar_inertia: float) -> None:
        self.multibody.model.dof_armature[self.c.steer.velocity] = -bar_inertia

    def motion(self, time: float) -> Motion:
        motion = super().motion(time)
        motion.roughness = self.c.front.surface.roughness
        return motion


def build(settings: MotorcycleSettings, world: World, signals: Signals) -> Motorcycle:
    return Motorcycle(settings, world, signals)
