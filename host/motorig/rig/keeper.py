"""Owns the platform's link, and parks the platform when anything goes wrong."""

from motorig.faults import FaultError
from motorig.motion import AXES, NEUTRAL, Pose
from motorig.plugins import load_plugin
from motorig.rig.envelope import Envelope
from motorig.rig.link import EmulatedPlatform
from motorig.rig.settings import PlatformSettings
from motorig.signals import Signals

SILENT_PERIODS = 10
POSE_UNITS = dict(zip(AXES, ["m"] * 3 + ["rad"] * 3, strict=True))


class Keeper:
    def __init__(self, settings: PlatformSettings, signals: Signals) -> None:
        self.platform: EmulatedPlatform = load_plugin("emulators", "platform")(settings)
        self._link = self.platform.connect()
        self._envelope = Envelope(settings)
        self._command = signals.declare("rig/command", POSE_UNITS)
        self._reported = signals.declare("rig/pose", POSE_UNITS)
        self._limited = signals.declare("rig", {"limited": ""})
        self._silent_periods = 0
        self._fault_code = 0

    @property
    def parked(self) -> bool:
        return self._envelope.parked

    def follow(self, wanted: Pose = NEUTRAL) -> None:
        """Call this or `park` once a period."""
        self._exchange(self._envelope.follow(wanted))
        self._limited[0] = self._envelope.limited
        if self._silent_periods > SILENT_PERIODS:
            raise FaultError("platform", "platform_silent", "It stopped answering. Check its power and its cable.")
        if self._fault_code:
            raise FaultError("platform", "platform_fault", f"It reports fault {self._fault_code}. See its manual.")

    def park(self) -> None:
        self._exchange(self._envelope.park())

    def _exchange(self, pose: Pose) -> None:
        self._command[:] = pose
        self._link.send(pose, True)
        self.platform.tick()
        if status := self._link.receive():
            self._reported[:], self._fault_code, self._silent_periods = status.pose, status.fault, 0
        else:
            self._silent_periods += 1

    def close(self) -> None:
        self._link.close()
        self.platform.close()
