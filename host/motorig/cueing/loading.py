"""Finds a cueing algorithm by name or settings file."""

from pathlib import Path

from motorig.cueing.algorithm import Cueing
from motorig.cueing.classical import Classical, ClassicalSettings
from motorig.errors import InputError, suggestion
from motorig.files.settings import check_settings, read_toml
from motorig.rig.settings import PlatformSettings

DEFAULT_CUEING = "classical"


def load_cueing(name: str, platform: PlatformSettings) -> Cueing:
    if name == "classical":
        return Classical(ClassicalSettings())
    path = Path(name)
    if not path.suffix and not path.exists():
        raise InputError(f"There is no cueing or file called '{name}'. {suggestion(name, ['classical'])}")
    data, text = read_toml(path)
    if (algorithm := data.pop("algorithm", "classical")) != "classical":
        raise InputError(f"there is no algorithm '{algorithm}'. {suggestion(str(algorithm), ['classical'])}", path)
    return Classical(check_settings(ClassicalSettings, data, path, text))
