"""One run of a robot along its path, under its own pilot."""

import math
from dataclasses import asdict, dataclass

import numpy as np

from motorig.faults import Fault, FaultError
from motorig.lab.vehicle_trials.log import Log
from motorig.signals import Floats
from motorig.telemetry.stream import Json
from motorig.units import TICK_S
from motorig.vehicles.skid_steer.navigator import ON_PATH, Stage
from motorig.vehicles.skid_steer.robot import Robot
from motorig.world.courses import Rock


@dataclass(frozen=True)
class Run:
    signals: dict[str, Floats]
    units: dict[str, str]
    fault: Fault | None

    def summary(self) -> Json:
        signals = self.signals
        states = signals["pilot/state"].astype(int)
        entered = np.flatnonzero(np.diff(states, prepend=-1))
        # the stability controller's own measure, and the sliding that it is there to prevent
        yaw_rate_error, sliding = signals["pilot/yaw_rate_error"], np.abs(signals["robot/side_speed"])
        return {
            "seconds": float(signals["time"][-1]),
            "clearance_m": float(signals["robot/clearance"].min()),
            "touched": bool(signals["robot/clearance"].min() <= 0),
            "regained_path": bool(states[-1] <= Stage.DETECT and abs(signals["pilot/offset"][-1]) < ON_PATH),
            "final_offset_m": float(signals["pilot/offset"][-1]),
            "energy_j": float(signals["robot/energy"][-1]),
            "yaw_rate_error_rms": float(np.sqrt(np.mean(yaw_rate_error**2))),
            "peak_side_speed": float(sliding.max()),
            "side_slip_m": float(sliding.sum() * TICK_S),
            "states": [{"time": float(signals["time"][at]), "state": Stage(states[at]).name.lower()} for at in entered],
            "faults": [asdict(self.fault)] if self.fault else [],
        }


def run_course(robot: Robot, length: float, seconds: float) -> Run:
    """Until it is this far along its path, or stops, or the time is up."""
    pilot = robot.autopilot()
    robot.place(0.0, 0.0)
    log, fault = Log(robot.signals), None
    try:
        while pilot.navigator.distance < length:
            robot.step(pilot.step(log.time))
            log.tick()
            if robot.fallen:
                raise FaultError("robot", "overturned", "Make the slope gentler, or the robot slower or lower.")
            if log.time >= seconds:
                raise FaultError("robot", "late", f"It was still on its way after {seconds:g} s. Raise `seconds`.")
    except FaultError as error:
        fault = error.fault
        log.tick()  # the pilot's last word
    return Run(log.columns(), log.units, fault)


def random_rocks(seed: int) -> list[Rock]:
    """One to four rocks that touch in a chain, the first of them on the path."""
    random = np.random.default_rng(seed)
    rocks = [(random.uniform(9, 12), random.uniform(-0.6, 0.6), random.uniform(0.4, 1.2))]
    bearing = random.uniform(0, math.tau)
    for _ in range(random.integers(4)):
        distance, offset, before = rocks[-1]
        radius, bearing = random.uniform(0.3, 0.8), bearing + random.uniform(-1, 1)
        apart = 0.8 * (before + radius)
        rocks.append((distance + apart * math.cos(bearing), offset + apart * math.sin(bearing), radius))
    return rocks
