"""What the two robots' files share. Jayakumar et al. give only the values marked "paper"; the rest are ours."""

from typing import Any, Self

from pydantic import Field, field_validator, model_validator

from motorig.errors import suggestion
from motorig.files.settings import Settings
from motorig.vehicles.skid_steer.soils import SOILS, Soil


class Hull(Settings):
    mass: float = Field(27.0, ge=1, le=2000)  # kg, with the motors and the main running gear
    length: float = Field(0.7, ge=0.1, le=4)  # m
    width: float = Field(0.36, ge=0.1, le=3)
    height: float = Field(0.14, ge=0.02, le=2)
    centre_above_axles: float = Field(0.03, ge=-0.5, le=1)


class Friction(Settings):
    """On asphalt. Other hard ground has its share of it."""

    static: float = Field(1.2, gt=0, le=3)  # paper
    dynamic_share: float = Field(0.85, gt=0, le=1)
    static_speed: float = Field(0.01, ge=1e-3, le=1)  # m/s
    dynamic_speed: float = Field(0.1, ge=2e-3, le=10)

    @model_validator(mode="after")
    def _speeds_are_in_order(self) -> Self:
        if self.dynamic_speed <= self.static_speed:
            raise ValueError(f"dynamic_speed = {self.dynamic_speed:g} must be above static_speed. Raise it")
        return self


class Motors(Settings):
    """A DC motor for each side, as felt at the ground. Torque is force times the sprocket's radius."""

    max_force: float = Field(330.0, gt=0, le=1e5)  # N, at the current limit
    stall_force: float = Field(1300.0, gt=0, le=1e6)  # N, were there no such limit
    free_speed: float = Field(3.2, ge=0.1, le=20)  # m/s
    equivalent_mass: float = Field(5.0, ge=0.5, le=500)  # kg, of all that turns
    drag_force: float = Field(6.0, ge=0, le=1e4)  # N, lost in the gears and the running gear
    brake_force: float = Field(400.0, ge=0, le=1e6)
    idle_power: float = Field(20.0, ge=0, le=1e4)  # W, for the whole robot


class SpeedPid(Settings):
    """From m/s to N on each side."""

    kp: float = Field(200.0, ge=0, le=1e5)
    ki: float = Field(400.0, ge=0, le=1e6)
    kd: float = Field(2.0, ge=0, le=1e4)
    memory_s: float = Field(60.0, ge=0.01, le=1e6)  # over which the integral fades


class HeadingPid(Settings):
    """From rad to N, added on one side and taken from the other."""

    kp: float = Field(1000.0, ge=0, le=1e6)
    ki: float = Field(1500.0, ge=0, le=1e6)
    kd: float = Field(200.0, ge=0, le=1e5)
    memory_s: float = Field(0.5, ge=0.01, le=1e6)  # short, so that letting go of the bar ends a turn


class Control(Settings):
    top_speed: float = Field(2.5, ge=0.1, le=20)  # m/s, at full throttle
    acceleration: float = Field(2.0, ge=0.1, le=20)  # m/s², of the wanted speed
    slip_damping: float = Field(250.0, ge=0, le=1e5)  # N taken off each side for each m/s of slip
    full_heading_error_deg: float = Field(30.0, ge=1, le=180)  # at a full push on the bar
    speed: SpeedPid = SpeedPid()
    heading: HeadingPid = HeadingPid()


class Stability(Settings):
    enabled: bool = True
    threshold: float = Field(0.3, ge=0, le=10)  # rad/s of yaw-rate error
    gain: float = Field(1.0, ge=0, le=100)  # the share of the speed given up for each rad/s beyond it
    least_share: float = Field(0.2, ge=0.05, le=1)


class Beams(Settings):
    height: float = Field(0.45, ge=0.05, le=5)  # m above the ground
    range: float = Field(10.0, ge=0.5, le=100)  # m; paper
    least_reflectivity: float = Field(0.05, gt=0, le=1)  # that is seen square on at full range
    ground_reflectivity: float = Field(0.2, ge=0, le=1)
    noise: float = Field(0.0, ge=0, le=0.2)  # m RMS


class Guidance(Settings):
    cruise_speed: float = Field(1.5, ge=0.1, le=20)  # m/s
    look_ahead: float = Field(2.0, ge=0.5, le=20)  # m
    detour_distance: float = Field(4.0, ge=0.5, le=50)  # paper
    edge_distance: float = Field(1.5, ge=0.3, le=20)  # paper; from the beams' origin
    search_distance: float = Field(10.0, ge=1, le=50)  # paper
    stop_gap: float = Field(0.25, ge=0.01, le=5)  # from the robot's outline
    longest_detour: float = Field(50.0, ge=1, le=1000)

    @model_validator(mode="after")
    def _detour_starts_outside_the_edge(self) -> Self:
        if self.detour_distance <= self.edge_distance:
            raise ValueError(f"detour_distance = {self.detour_distance:g} must be above edge_distance. Raise it")
        if self.edge_distance < 3 * self.stop_gap:
            raise ValueError("it would stop at the edge that it follows. Raise edge_distance to three times stop_gap")
        return self


class RobotSettings(Settings):
    seed: int = Field(0, ge=0)  # of the beams' noise, and of a toss between two equal ways round
    soil: Soil | None = None  # a name, or a table; it lies everywhere. Without it the ground is hard
    hull: Hull = Hull()
    motors: Motors = Motors()
    control: Control = Control()
    stability: Stability = Stability()
    beams: Beams = Beams()
    guidance: Guidance = Guidance()

    @field_validator("soil", mode="before")
    @classmethod
    def _look_up(cls, soil: Any) -> Any:
        if not isinstance(soil, str):
            return soil
        name = soil.strip().lower().replace(" ", "_")
        if name not in SOILS:
            raise ValueError(f"there is no such soil. {suggestion(name, SOILS)}")
        return SOILS[name]

    @model_validator(mode="after")
    def _cruise_is_within_reach(self) -> Self:
        if self.guidance.cruise_speed > self.control.top_speed:
            raise ValueError(f"guidance.cruise_speed is above control.top_speed = {self.control.top_speed:g}. Lower it")
        return self
