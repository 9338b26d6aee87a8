"""The chassis as a MuJoCo tree, and as the view draws it."""

from motorig.motion import Vector
from motorig.vehicles.chassis.settings import ChassisSettings
from motorig.world.shapes import Joint, Outline, Part, Shape

CORNERS = {"fl": (1, 1), "fr": (1, -1), "rl": (-1, 1), "rr": (-1, -1)}  # forward and left
SEATED_EYE = 0.8  # m above the deck


def _axle(settings: ChassisSettings, corner: str) -> Vector:
    """From the body's centre, with the strut unloaded."""
    body, (forward, left) = settings.body, CORNERS[corner]
    return forward * body.length / 2, left * body.width / 2, -body.height / 2 - settings.struts.length


def _corner_xml(settings: ChassisSettings, corner: str) -> str:
    struts, wheels = settings.struts, settings.wheels
    x, y, z = _axle(settings, corner)
    steer = f'<joint name="steer_{corner}" axis="0 0 1"/>' if x > 0 else ""
    return f"""
      <body pos="{x} {y} {z + settings.deck_height}">
        <joint name="slide_{corner}" type="slide" axis="0 0 1"/>{steer}
        <geom type="cylinder" fromto="0 0 0 0 0 {struts.length}" size="{struts.radius}" mass="{struts.mass}"/>
        <body name="wheel_{corner}">
          <joint name="spin_{corner}" axis="0 1 0"/>
          <geom type="cylinder" zaxis="0 1 0" size="{wheels.radius} {wheels.radius / 4}" mass="{wheels.mass}"/>
        </body>
      </body>"""


def chassis_xml(settings: ChassisSettings) -> str:
    body = settings.body
    half = f"{body.length / 2} {body.width / 2} {body.height / 2}"
    return f"""
    <mujoco><worldbody><body name="hull">
      <freejoint/>
      <geom type="box" pos="0 0 {settings.deck_height}" size="{half}" mass="{body.mass}"/>
      {"".join(_corner_xml(settings, corner) for corner in CORNERS)}
    </body></worldbody></mujoco>"""


def _corner_part(settings: ChassisSettings, corner: str) -> Part:
    length, thickness, diameter = settings.struts.length, 2 * settings.struts.radius, 2 * settings.wheels.radius
    x, y, z = _axle(settings, corner)
    spin = Joint(f"chassis/wheel_angle/{corner}", "pitch")
    wheel = Part("cylinder", (diameter, 1.6 * thickness, diameter), (0, 0, -length / 2), "#1d2024", (spin,))
    joints = (Joint(f"chassis/compression/{corner}", "z"), *[Joint("vehicle/steer/angle", "yaw")] * (x > 0))
    return Part("box", (thickness, thickness, length), (x, y, z + length / 2), "#c9ced6", joints, (wheel,))


def chassis_shape(settings: ChassisSettings) -> Shape:
    body = settings.body
    corners = tuple(_corner_part(settings, corner) for corner in CORNERS)
    deck = Part("box", (body.length, body.width, body.height), (0, 0, settings.deck_height), "#f2542d", parts=corners)
    outline = Outline(-body.length / 2, body.length / 2, body.width / 2 + settings.struts.radius)
    return Shape((0.0, 0.0, settings.deck_height + body.height / 2 + SEATED_EYE), outline, (deck,))
