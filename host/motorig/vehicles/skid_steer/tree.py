"""A robot as a MuJoCo tree, and as the view draws it."""

import cmath
from dataclasses import dataclass

from motorig.vehicles.skid_steer.gear import SIDES, Gear, Wheel
from motorig.vehicles.skid_steer.settings import Friction, RobotSettings
from motorig.world.shapes import Joint, Outline, Part, Shape

RUBBER, STEEL, PAINT = "#1d2024", "#7d848e", "#d9a521"


@dataclass(frozen=True)
class Layout:
    """What sets one robot apart from the other. The origin is on the ground, midway between the main axles."""

    name: str
    gears: list[Gear]  # the main one first
    stiffness: float  # of each wheel's mounting
    damping: float
    friction: Friction
    outline: Outline
    parts: tuple[Part, ...]  # the running gear, for the view
    bodies_xml: str = ""  # those that the hull carries

    @property
    def radius(self) -> float:
        """Of the sprockets."""
        return self.gears[0].wheels[0].radius

    def gap(self, towards: complex, yaw: float) -> float:
        """From the outline to a point, which is given from the origin in the world's x and y."""
        point = towards * cmath.rect(1.0, -yaw)
        return abs(point - min(max(point.real, self.outline.rear), self.outline.front)) - self.outline.radius


def robot_xml(settings: RobotSettings, layout: Layout) -> str:
    hull, radius = settings.hull, layout.radius
    centre, token = f"0 0 {radius + hull.centre_above_axles}", hull.mass / 100
    # a side's turning parts are one inertia on one joint, with a token share of the hull's mass
    drives = "".join(
        f"""<body pos="{centre}">
          <joint name="drive_{side}" axis="0 1 0" armature="{settings.motors.equivalent_mass * radius**2}"/>
          <geom size="{radius / 10}" mass="{token}"/>
        </body>"""
        for side in SIDES
    )
    half = f"{hull.length / 2} {hull.width / 2} {hull.height / 2}"
    return f"""
    <mujoco><worldbody><body name="hull">
      <freejoint/>
      <geom type="box" pos="{centre}" size="{half}" mass="{hull.mass - 2 * token}"/>
      {drives}{layout.bodies_xml}
    </body></worldbody></mujoco>"""


def wheel_part(wheel: Wheel, gear: Gear, side: str, drive_radius: float, colour: str, width: float) -> Part:
    spin = Joint(f"robot/sprocket_angle/{side}", "pitch", drive_radius / wheel.radius)
    size, at = (2 * wheel.radius, width, 2 * wheel.radius), (wheel.x, SIDES[side] * gear.y, wheel.z)
    return Part("cylinder", size, at, colour, (spin,))


def robot_shape(settings: RobotSettings, layout: Layout) -> Shape:
    hull, height = settings.hull, settings.beams.height
    centre = layout.radius + hull.centre_above_axles
    parts = (
        Part("box", (hull.length, hull.width, hull.height), (0, 0, centre), PAINT),
        Part("box", (0.03, 0.03, abs(height - centre) + 0.01), (0, 0, (height + centre) / 2), STEEL),
        Part("sphere", (0.09, 0.09, 0.06), (0, 0, height), RUBBER),
    )
    return Shape((0.0, 0.0, height + 0.2), layout.outline, (*parts, *layout.parts))
