"""A bench file: what a lab's rig consists of."""

from pathlib import Path

from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.files.settings import Settings, load_settings
from motorig.ride.view_settings import ViewSettings
from motorig.rig.settings import PlatformSettings


class BenchSettings(Settings):
    handlebar: HandlebarSettings = HandlebarSettings()
    sensors: SensorsSettings = SensorsSettings()
    platform: PlatformSettings = PlatformSettings()
    view: ViewSettings = ViewSettings()


def load_bench(path: Path | None) -> BenchSettings:
    return BenchSettings() if path is None else load_settings(BenchSettings, path)
