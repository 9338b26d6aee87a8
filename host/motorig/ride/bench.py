"""A bench file: what a lab's rig consists of."""

from pathlib import Path
from typing import Self

from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.files.settings import Settings, load_settings
from motorig.ride.view_settings import ViewSettings
from motorig.rig.settings import PlatformSettings


class BenchSettings(Settings):
    remote_controls: bool = False  # whether controls or motion from the network may be used with hardware
    handlebar: HandlebarSettings = HandlebarSettings()
    sensors: SensorsSettings = SensorsSettings()
    platform: PlatformSettings = PlatformSettings()
    view: ViewSettings = ViewSettings()

    @property
    def boards(self) -> tuple[HandlebarSettings, SensorsSettings]:
        return self.handlebar, self.sensors

    @property
    def has_hardware(self) -> bool:
        return "real" in (self.handlebar.kind, self.sensors.kind, self.platform.kind)

    def with_boards(self, kind: str | None) -> Self:
        """As `--boards` asks: each board that is not absent becomes sim, micropython or, for none, absent."""
        update = {"kind": "absent" if kind == "none" else kind}
        changed = {board.role: board.model_copy(update=update) for board in self.boards if board.kind != "absent"}
        return self.model_copy(update=changed) if kind else self


def load_bench(path: Path | None) -> BenchSettings:
    return BenchSettings() if path is None else load_settings(BenchSettings, path)
