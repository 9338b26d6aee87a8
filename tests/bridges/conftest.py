import socket
from contextlib import ExitStack, closing

import numpy as np
import pytest

from motorig.telemetry.commands import Commands

SIGNALS = {
    "ride/state": 0,
    "vehicle/position/x": 2.0,
    "vehicle/position/y": -1.0,
    "vehicle/position/z": 0.5,
    "vehicle/position/roll": 0.25,
    "vehicle/position/pitch": -0.125,
    "vehicle/position/yaw": 1.5,
    "vehicle/speed": 10.0,
    "vehicle/specific_force/x": 0.0,
    "vehicle/specific_force/z": 9.81,
    "vehicle/engine/rpm": 4000.0,
    "vehicle/gear": 2,
    "rider/throttle": 0.5,
    "rider/front_brake": 0.25,
}


class StandInRide:
    """Feeds a bridge known rows, and collects its commands."""

    def __init__(self, bridge, commands):
        self.bridge, self.commands, self.ticks, self.heard = bridge, commands, 0, []
        for op in ("stop", "remote"):
            commands.on(op, self.heard.append)
        bridge.begin({"signals": dict.fromkeys(["time", *SIGNALS], ""), "commands": commands.address})

    def run(self, periods=1, **changes):
        for _ in range(periods):
            self.ticks += 4
            self.bridge.rows(np.array([[self.ticks / 1000, *{**SIGNALS, **changes}.values()]], float))
            self.commands.poll()


@pytest.fixture
def serve():
    with ExitStack() as opened:

        def start(kind, address="127.0.0.1:0"):
            commands = opened.enter_context(closing(Commands()))
            commands.listen()
            return StandInRide(opened.enter_context(closing(kind(address))), commands)

        yield start


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as end:
        end.bind(("127.0.0.1", 0))
        end.settimeout(60)
        yield end
