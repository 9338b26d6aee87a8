"""The topics of the rosbridge: every signal and group, our commands, and those of the 2017 KTH rig."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from motorig.bridges.bridge import Bridge, finite, nested
from motorig.telemetry.commands import REMOTE_CONTROLS
from motorig.telemetry.stream import Json

EVENTS = "/motorig/events"
RIG_ON, RIG_OFF = 7, 1  # the 2017 rig's run switch, as its Unity client reads it
HEAD_ABOVE_SEAT = 0.8  # m; that client reports the head's sideways offset


@dataclass(frozen=True)
class Topic:
    type: str
    message: Callable[[], Json]


def _unity_state(bridge: Bridge) -> Json:
    value = _reader(bridge)
    return {
        # Unity is left-handed: yaw turns right, and roll leans left
        "roll": -math.degrees(value("vehicle/position/roll")),
        "pitch": math.degrees(value("vehicle/position/pitch")),
        "yaw": -math.degrees(value("vehicle/position/yaw")),
        "speed": 3.6 * value("vehicle/speed"),
        "rpm": value("vehicle/engine/rpm"),
        "steering_angle": -math.degrees(value("vehicle/steer/angle")),
        "brake_front": value("rider/front_brake"),
        "throttle": value("rider/throttle"),
        "clutch_switch": value("rider/clutch"),
        "gear": round(value("vehicle/gear")),
        "emergencyStop": RIG_ON if bridge.live else RIG_OFF,
        "rigPositionX": value("rig/command/surge"),
    }


def _sensor_state(bridge: Bridge) -> Json:
    value = _reader(bridge)
    return {
        "steering_sensor": -math.degrees(value("vehicle/steer/angle")),
        "acc_sensor": value("rider/throttle"),
        "brake_front": value("rider/front_brake"),
        "brake_back": value("rider/rear_brake"),
        "emergency_freeze": 0,
        "to_neutral": RIG_ON if bridge.live else RIG_OFF,
    }


def _reader(bridge: Bridge) -> Callable[[str], float]:
    latest = bridge.latest
    return lambda name: finite(latest.get(name, 0.0)) or 0.0


def published_topics(bridge: Bridge) -> dict[str, Topic]:
    def signal(name: str) -> Topic:
        return Topic("std_msgs/Float64", lambda: {"data": finite(bridge.latest.get(name, math.nan))})

    def group(name: str) -> Topic:
        return Topic("motorig/Signals", lambda: nested(bridge.latest, f"{name}/"))

    groups = {name[:at] for name in bridge.units for at, letter in enumerate(name) if letter == "/"}
    return {
        **{f"/{name}": signal(name) for name in bridge.units},
        **{f"/{name}": group(name) for name in sorted(groups)},
        "/unityarraytopic": Topic("unity_package/Simulink2Unity", lambda: _unity_state(bridge)),
        "/arduino_sensor_topic": Topic("unity_package/Arduino2Simulink", lambda: _sensor_state(bridge)),
        "/torque_control": Topic("std_msgs/Float32", lambda: {"data": _reader(bridge)("handlebar/torque/request")}),
    }


def _number(value: Any) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError(f"{value!r:.40} is not a number")
    return float(value)


def _controls(message: Json) -> Json:
    if unknown := set(message) - set(REMOTE_CONTROLS):
        raise ValueError(f"'{unknown.pop():.40}' is not one of {', '.join(REMOTE_CONTROLS)}")
    return {"op": "remote", "controls": {name: _number(value) for name, value in message.items()}}


def _from_unity(message: Json) -> Json:
    """The host owns the world, so the client's own crash, incline and off-road are not used."""
    return _controls({"lean": math.atan(_number(message.get("leaning", 0)) / HEAD_ABOVE_SEAT)})


def _from_sensors(message: Json) -> Json:
    names = {"throttle": "acc_sensor", "front_brake": "brake_front", "rear_brake": "brake_back"}
    return _controls({ours: message.get(theirs, 0) for ours, theirs in names.items()})


# What a client may publish, and the command that each message becomes. They raise ValueError.
ACCEPTED_TOPICS: dict[str, Callable[[Json], Json]] = {
    "/motorig/stop": lambda _: {"op": "stop"},
    "/motorig/controls": _controls,
    "/unity_topic": _from_unity,
    "/arduino_sensor_topic": _from_sensors,
}
