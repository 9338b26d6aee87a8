"""What the keeper needs from the link to any platform."""

from typing import NamedTuple, Protocol

from motorig.motion import Pose


class PlatformStatus(NamedTuple):
    pose: Pose
    engaged: bool  # it is following commands
    fault: int  # the platform's own code; 0 for none


class PlatformLink(Protocol):
    """Never blocks, and never raises because the platform is gone: the keeper notices the silence."""

    def send(self, pose: Pose, engage: bool) -> None:
        """Call once a period. Unless `engage`, the platform only reports."""

    def receive(self) -> PlatformStatus | None:
        """The newest valid reply since the last call."""

    def close(self) -> None: ...


class EmulatedPlatform(Protocol):
    """The bench provides one through the `motorig.emulators` entry point `platform`."""

    def connect(self) -> PlatformLink: ...

    def tick(self) -> None:
        """Let one period of CUE_S pass."""

    def close(self) -> None: ...
