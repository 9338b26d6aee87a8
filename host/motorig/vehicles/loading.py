"""Finds a vehicle by name or file.

A vehicle's file names its `kind`, which is a package beside this module. That package's `build` module has a
`SETTINGS` model and a function `build(settings, world, signals)`. If the file can name other files, it also has
`locate_files(tables, folder)`. Other distributions register a function of `(world, signals)` in the entry-point group
`motorig.vehicles`.
"""

import importlib
from pathlib import Path
from types import ModuleType
from typing import cast

from motorig.errors import InputError, suggestion
from motorig.files.settings import Settings, check_settings, read_toml
from motorig.plugins import load_plugin, plugin_names
from motorig.signals import Signals
from motorig.vehicles.vehicle import Vehicle
from motorig.world.world import World

CATALOG = Path(__file__).with_name("catalog")
DEFAULT_VEHICLE = "bandit"


def vehicle_names() -> list[str]:
    return sorted([path.stem for path in CATALOG.glob("*.toml")] + plugin_names("vehicles"))


def vehicle_file(name: str) -> Path:
    if (CATALOG / f"{name}.toml").is_file():
        return CATALOG / f"{name}.toml"
    if not Path(name).suffix and not Path(name).exists():
        raise InputError(f"There is no vehicle or file called '{name}'. {suggestion(name, vehicle_names())}")
    return Path(name)


def _kinds() -> list[str]:
    return sorted(module.parent.name for module in CATALOG.parent.glob("*/build.py"))


def _builder(kind: str) -> ModuleType:
    return importlib.import_module(f"motorig.vehicles.{kind}.build")


def read_vehicle(name: str) -> tuple[ModuleType, Settings]:
    """The `build` module of the vehicle's kind, and its checked settings."""
    path = vehicle_file(name)
    data, text = read_toml(path)
    kinds = _kinds()
    kind = str(data.pop("kind", "motorcycle")).lower()
    if kind not in kinds:
        raise InputError(f"there is no kind of vehicle called '{kind}'. {suggestion(kind, kinds)}", path)
    module = _builder(kind)
    if hasattr(module, "locate_files"):
        module.locate_files(data, path.parent)
    return module, check_settings(module.SETTINGS, data, path, text)


def build_vehicle(settings: Settings, world: World, signals: Signals) -> Vehicle:
    """From the settings of `read_vehicle`, perhaps changed by `files.changes.with_changes`."""
    module = next(module for module in map(_builder, _kinds()) if isinstance(settings, module.SETTINGS))
    return cast(Vehicle, module.build(settings, world, signals))


def load_vehicle(name: str, world: World, signals: Signals) -> Vehicle:
    if name in plugin_names("vehicles"):
        return cast(Vehicle, load_plugin("vehicles", name)(world, signals))
    module, settings = read_vehicle(name)
    return cast(Vehicle, module.build(settings, world, signals))
