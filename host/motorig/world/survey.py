"""A road as a file gives it, before any repair."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from motorig.signals import Floats

DEFAULT_HALF_WIDTH = 4.0  # m


@dataclass
class Survey:
    path: Path
    name: str
    points: Floats  # rows of x, y, z, and the widths to the left and right; z is NaN where it is missing
    by_satellite: bool  # such points are metres out, and their heights worse
    closed: bool = False
    repairs: list[str] = field(default_factory=list)

    @property
    def steps(self) -> Floats:
        """m over the ground from each point to the next."""
        return np.asarray(np.hypot(*np.diff(self.points[:, :2], axis=0).T))

    def drop(self, unwanted: NDArray[np.bool_], what: str) -> None:
        if unwanted.any():
            self.points = self.points[~unwanted]
            self.repairs.append(f"Dropped {counted(int(unwanted.sum()), what)}.")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
