"""What the ride needs from any cueing algorithm."""

from abc import ABC, abstractmethod

from motorig.motion import Motion, Pose


class Cueing(ABC):
    @abstractmethod
    def step(self, motion: Motion | None) -> Pose:
        """The pose for this period of CUE_S. With no motion, as in a pause or after a fall, ease back to neutral."""
