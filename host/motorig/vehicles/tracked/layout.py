"""The four track assemblies."""

import math

from motorig.vehicles.skid_steer.gear import SIDES, Gear, Wheel, wheels_along_band
from motorig.vehicles.skid_steer.tree import RUBBER, STEEL, Layout, wheel_part
from motorig.vehicles.tracked.settings import TrackedSettings, Tracks
from motorig.world.shapes import Joint, Outline, Part

MAIN_WHEELS, FRONT_WHEELS = (13, 4), (5, 2)  # road wheels and rollers
BETWEEN_TRACKS = 0.01  # m
BAND_THICKNESS = 0.008  # m, in the picture


def _wheels(
    sprocket: Wheel, idler: Wheel, counts: tuple[int, int], tracks: Tracks
) -> tuple[list[Wheel], tuple[Wheel, ...], float]:
    """The last three fields of a Gear."""
    road_wheels = wheels_along_band(sprocket, idler, counts[0], tracks.road_wheel_radius, "wheel", -1)
    rollers = wheels_along_band(sprocket, idler, counts[1], tracks.road_wheel_radius, "roller", 1)
    sprocket, idler = (end._replace(patch=road_wheels[0].patch / 2) for end in (sprocket, idler))
    return [sprocket, *road_wheels, idler], tuple(rollers), tracks.band_mass * rollers[0].patch


def _parts(gear: Gear, drive_radius: float) -> tuple[Part, ...]:
    sprocket, idler = gear.wheels[0], gear.wheels[-1]
    # a part cannot be tilted, so a tapered band is drawn in short level pieces
    pieces = 1 if sprocket.radius == idler.radius else 12
    length, parts = (idler.x - sprocket.x) / pieces, []
    for side, left in SIDES.items():
        for wheel in (*gear.wheels, *gear.rollers):
            colour, share = (RUBBER, 1.0) if wheel in (sprocket, idler) else (STEEL, 0.8)
            parts.append(wheel_part(wheel, gear, side, drive_radius, colour, share * gear.width))
        for piece in range(pieces):
            reach = sprocket.radius + (idler.radius - sprocket.radius) * (piece + 0.5) / pieces - BAND_THICKNESS / 2
            places = [(sprocket.x + (piece + 0.5) * length, left * gear.y, sprocket.z + up * reach) for up in (1, -1)]
            parts += [Part("box", (length, gear.width, BAND_THICKNESS), at, RUBBER) for at in places]
    return tuple(parts)


def tracked_layout(settings: TrackedSettings) -> Layout:
    tracks, front = settings.tracks, settings.front_tracks
    half, radius = tracks.length / 2, tracks.radius
    ends = Wheel("sprocket", -half, radius, radius), Wheel("idler", half, radius, radius)
    main = Gear("", "hull", tracks.gauge / 2, tracks.width, *_wheels(*ends, MAIN_WHEELS, tracks))
    ends = Wheel("sprocket", 0.0, 0.0, front.sprocket_radius), Wheel("idler", front.length, 0.0, front.idler_radius)
    outboard = (tracks.gauge + tracks.width + front.width) / 2 + BETWEEN_TRACKS
    arms = Gear("front_", "front_tracks", outboard, front.width, *_wheels(*ends, FRONT_WHEELS, tracks))

    size = f"{front.length / 2} {front.width / 2} {front.idler_radius}"
    masses = "".join(
        f'<geom type="box" pos="{front.length / 2} {left * outboard} 0" size="{size}" mass="{front.mass / 2}"/>'
        for left in SIDES.values()
    )
    xml = f'<body name="front_tracks" pos="{half} 0 {radius}"><joint name="front_tracks" axis="0 1 0"/>{masses}</body>'
    swing = Joint("robot/front_angle", "pitch", -1.0)
    axle = Part("cylinder", (0.03, 2 * outboard, 0.03), (half, 0.0, radius), STEEL, (swing,), _parts(arms, radius))
    # with the front tracks at their travelling angle
    tip = half + max(front.length * math.cos(math.radians(front.angle_deg)) + front.idler_radius, radius)
    outline = Outline(-half - radius, tip, max(outboard + front.width / 2, settings.hull.width / 2))
    parts = (*_parts(main, radius), axle)
    return Layout("tracked", [main, arms], tracks.stiffness, tracks.damping, settings.friction, outline, parts, xml)
