"""Why a ride stopped."""

from dataclasses import dataclass

from motorig.errors import RigError


@dataclass(frozen=True)
class Fault:
    source: str  # "handlebar", "sensors", "platform", "vehicle", ...
    cause: str  # a stable name that scripts may test
    message: str  # what happened and what to check

    def __str__(self) -> str:
        return f"{self.source} stopped ({self.cause}): {self.message}"


class FaultError(RigError):
    """Raise this from any stage of a tick. The ride then releases the bar and parks the platform."""

    def __init__(self, source: str, cause: str, message: str) -> None:
        self.fault = Fault(source, cause, message)
        super().__init__(str(self.fault))
