"""The motorcycle's bodies and joints, as a MuJoCo model. Each body's origin is its mass centre, but for the frame's."""

import math

from motorig.units import GRAVITY
from motorig.vehicles.motorcycle.parts import Body, Point
from motorig.vehicles.motorcycle.settings import MotorcycleSettings

SMALLEST_INERTIA = 1e-9  # MuJoCo refuses a point mass
ORIGIN = (0.0, 0.0)
ACROSS = "0 1 0"


def _from(origin: Point, point: Point) -> str:
    return f"{point[0] - origin[0]!r} 0 {point[1] - origin[1]!r}"


def _inertial(body: Body, origin: Point) -> str:
    """MuJoCo's own search for principal axes would leave the bike lopsided by a rounding error, which can grow."""
    (xx, _, xz), (_, yy, _), (_, _, zz) = body.inertia
    pitch, mean, spread = math.atan2(-2 * xz, xx - zz) / 2, (xx + zz) / 2, math.hypot((xx - zz) / 2, xz)
    moments = " ".join(str(moment + SMALLEST_INERTIA) for moment in (mean + spread, yy, mean - spread))
    axes = f"{math.cos(pitch / 2)} 0 {math.sin(pitch / 2)} 0"
    return f'<inertial pos="{_from(origin, body.centre)}" mass="{body.mass}" diaginertia="{moments}" quat="{axes}"/>'


def _joint(
    name: str, body: Body, at: Point, axis: str, stiffness: float = 0, damping: float = 0, kind: str = "hinge"
) -> str:
    place = f'pos="{_from(body.centre, at)}" axis="{axis}"'
    return f'<joint name="{name}" type="{kind}" {place} stiffness="{stiffness}" damping="{damping}"/>'


def _body(name: str, body: Body, parent: Point, inside: str) -> str:
    return f'<body name="{name}" pos="{_from(parent, body.centre)}">{_inertial(body, body.centre)}{inside}</body>'


def _wheel(end: str, wheel: Body, parent: Point) -> str:
    return _body(f"{end}_wheel", wheel, parent, _joint(f"{end}_spin", wheel, wheel.centre, ACROSS))


def _rider(bike: MotorcycleSettings) -> str:
    rider, lean = bike.bodies.rider, bike.rider_lean
    if not (rider and lean):
        return ""
    return _body("rider", rider, ORIGIN, _joint("rider_lean", rider, lean.at, "1 0 0", lean.stiffness, lean.damping))


def _rear(bike: MotorcycleSettings) -> str:
    arm, wheel = bike.bodies.swing_arm, bike.bodies.rear_wheel
    if not (arm and bike.shock):
        return _wheel("rear", wheel, ORIGIN)
    pivot = _joint("swing_arm", arm, bike.shock.swing_arm_pivot, ACROSS)
    return _body("swing_arm", arm, ORIGIN, pivot + _wheel("rear", wheel, arm.centre))


def _front(bike: MotorcycleSettings) -> str:
    steered, lower, wheel = bike.bodies.steered, bike.bodies.lower_fork, bike.bodies.front_wheel
    cos, sin = math.cos(bike.rake), math.sin(bike.rake)
    steer_axis, twist_axis = f"{-sin} 0 {cos}", f"{cos} 0 {sin}"

    joints = _joint("steer", steered, bike.steering.through, steer_axis, damping=bike.steering.damping)
    if twist := bike.frame_twist:
        joints = _joint("frame_twist", steered, twist.at, twist_axis, twist.stiffness, twist.damping) + joints
    if not (lower and bike.fork):
        return _body("steered", steered, ORIGIN, joints + _wheel("front", wheel, steered.centre))
    slide = _joint("fork", lower, lower.centre, steer_axis, bike.fork.stiffness, bike.fork.damping, "slide")
    fork = _body("lower_fork", lower, steered.centre, slide + _wheel("front", wheel, lower.centre))
    return _body("steered", steered, ORIGIN, joints + fork)


def motorcycle_xml(bike: MotorcycleSettings) -> str:
    frame = f"<freejoint/>{_inertial(bike.bodies.frame, ORIGIN)}{_rider(bike)}{_rear(bike)}{_front(bike)}"
    return (
        f'<mujoco><option gravity="0 0 {-GRAVITY}"/><worldbody><body name="frame">{frame}</body></worldbody></mujoco>'
    )
