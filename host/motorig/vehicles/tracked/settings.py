"""A tracked robot's file. The paper gives no sizes, so these are ours, for a robot that climbs a house's stairs."""

from itertools import pairwise
from typing import Self

from pydantic import Field, model_validator

from motorig.files.settings import Settings
from motorig.vehicles.skid_steer.settings import Friction, RobotSettings

LOWEST_DEG, HIGHEST_DEG = -45.0, 90.0  # of the front tracks


class Tracks(Settings):
    length: float = Field(0.7, ge=0.2, le=1.4)  # m from the sprocket, at the rear, to the idler
    gauge: float = Field(0.46, ge=0.1, le=3)  # between the two sides' middles
    radius: float = Field(0.09, ge=0.02, le=0.3)  # over the band, at the sprocket and the idler
    width: float = Field(0.08, ge=0.01, le=1)
    road_wheel_radius: float = Field(0.022, ge=0.005, le=0.2)  # also of the rollers, and in the front tracks
    stiffness: float = Field(20_000.0, ge=1000, le=1e7)  # N/m, of each wheel's mounting
    damping: float = Field(200.0, ge=0, le=1e5)  # N s/m
    band_mass: float = Field(0.9, ge=0, le=100)  # kg/m, counted in the hull's and the front tracks' mass


class FrontTracks(Settings):
    """They swing about the main idlers' axle, outside the main tracks, and their bands run at the same speed."""

    length: float = Field(0.35, ge=0.1, le=1)
    sprocket_radius: float = Field(0.08, ge=0.02, le=0.3)
    idler_radius: float = Field(0.05, ge=0.01, le=0.3)
    width: float = Field(0.04, ge=0.01, le=1)
    mass: float = Field(3.0, ge=0.1, le=500)  # kg, of both
    angle_deg: float = Field(45.0, ge=LOWEST_DEG, le=HIGHEST_DEG)  # above the hull's axis, for travel
    rate_deg_s: float = Field(60.0, ge=0, le=360)
    max_torque: float = Field(80.0, gt=0, le=1e5)  # N m


class TrackedSettings(RobotSettings):
    tracks: Tracks = Tracks()
    front_tracks: FrontTracks = FrontTracks()
    friction: Friction = Friction()

    @model_validator(mode="after")
    def _wheels_fit_inside_their_bands(self) -> Self:
        main, front = self.tracks, self.front_tracks
        sizes = {
            "tracks.road_wheel_radius": main.road_wheel_radius,
            "front_tracks.idler_radius": front.idler_radius,
            "front_tracks.sprocket_radius": front.sprocket_radius,
            "tracks.radius": main.radius,
        }
        for (inner, small), (outer, large) in pairwise(sizes.items()):
            if small > large:
                raise ValueError(f"{inner} = {small:g} is above {outer} = {large:g}. Lower it")
        if front.length < front.sprocket_radius + front.idler_radius:
            raise ValueError(f"front_tracks.length = {front.length:g} leaves no room for its two end wheels. Raise it")
        return self
