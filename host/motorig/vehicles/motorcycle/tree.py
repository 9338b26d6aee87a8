"""The motorcycle's bodies and joints, as a MuJoCo model."""

import math

import numpy as np

from motorig.units import GRAVITY
from motorig.vehicles.motorcycle.settings import Body, MotorcycleSettings, Point

SMALLEST_INERTIA = 1e-9  # MuJoCo refuses a point mass


def _from(origin: Point, point: Point) -> str:
    return f"{point[0] - origin[0]!r} 0 {point[1] - origin[1]!r}"


def _inertial(body: Body, origin: Point, tilt: float = 0.0) -> str:
    """`tilt` is how far back the z axis of the body's inertias leans."""
    cos, sin = math.cos(tilt), math.sin(tilt)
    axes = np.array([[cos, -sin], [sin, cos]])
    (xx, xz), (_, zz) = axes @ np.array([[body.Ixx, body.Ixz], [body.Ixz, body.Izz]]) @ axes.T
    moments = " ".join(str(moment + SMALLEST_INERTIA) for moment in (xx, body.Iyy, zz))
    return f'<inertial pos="{_from(origin, body.centre)}" mass="{body.mass}" fullinertia="{moments} 0 {xz} 0"/>'


def motorcycle_xml(bike: MotorcycleSettings) -> str:
    bodies, twist, lean = bike.bodies, bike.frame_twist, bike.rider_lean
    rake = math.radians(bike.steering.rake_deg)
    steer_axis, twist_axis = f"{-math.sin(rake)} 0 {math.cos(rake)}", f"{math.cos(rake)} 0 {math.sin(rake)}"
    origin, pivot, head_stock = (0.0, 0.0), bike.shock.swing_arm_pivot, bike.steering.through
    front, rear = bodies.front_wheel.centre, bodies.rear_wheel.centre
    return f"""
<mujoco>
  <option gravity="0 0 {-GRAVITY}"/>
  <worldbody>
    <body name="frame">
      <freejoint/>{_inertial(bodies.frame, origin)}
      <body name="rider" pos="{_from(origin, lean.at)}">
        <joint name="rider_lean" axis="1 0 0" stiffness="{lean.stiffness}" damping="{lean.damping}"/>
        {_inertial(bodies.rider, lean.at)}
      </body>
      <body name="swing_arm" pos="{_from(origin, pivot)}">
        <joint name="swing_arm" axis="0 1 0"/>{_inertial(bodies.swing_arm, pivot)}
        <body name="rear_wheel" pos="{_from(pivot, rear)}">
          <joint name="rear_spin" axis="0 1 0"/>{_inertial(bodies.rear_wheel, rear)}
        </body>
      </body>
      <body name="steered" pos="{_from(origin, head_stock)}">
        <joint name="twist" pos="{_from(head_stock, twist.at)}" axis="{twist_axis}"
               stiffness="{twist.stiffness}" damping="{twist.damping}"/>
        <joint name="steer" axis="{steer_axis}" damping="{bike.steering.damping}"/>
        {_inertial(bodies.steered, head_stock, rake)}
        <body name="lower_fork" pos="{_from(head_stock, front)}">
          <joint name="fork" type="slide" axis="{steer_axis}"
                 stiffness="{bike.fork.stiffness}" damping="{bike.fork.damping}"/>
          {_inertial(bodies.lower_fork, front)}
          <body name="front_wheel">
            <joint name="front_spin" axis="0 1 0"/>{_inertial(bodies.front_wheel, front)}
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>"""
