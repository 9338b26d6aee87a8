"""Which signals share which plot. A layout is a settings file; ready ones lie in layouts/."""

import contextlib
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from platformdirs import user_config_path
from pydantic import Field

from motorig.errors import InputError, suggestion
from motorig.files.changes import settings_toml
from motorig.files.output import replace_text
from motorig.files.settings import Settings, load_settings
from motorig.scope.history import KEPT_S
from motorig.telemetry.export import choose_signals

READY = Path(__file__).with_name("layouts")
MAX_PLOTS = 16


class Layout(Settings):
    seconds: float = Field(10.0, ge=0.01, le=KEPT_S)
    plots: tuple[tuple[str, ...], ...] = Field((), max_length=MAX_PLOTS)  # names, groups or patterns with *

    def resolved(self, units: Mapping[str, str]) -> Self:
        """With the names that these signals have. What they lack is left out."""
        plots = [tuple(name for pattern in plot for name in _matches(pattern, units)) for plot in self.plots]
        return self.model_copy(update={"plots": tuple(filter(None, plots))})

    @property
    def signals(self) -> list[str]:
        return [name for plot in self.plots for name in plot]

    def adding(self, name: str, units: Mapping[str, str]) -> Self:
        """It joins a plot of its group and unit, or else gets its own."""

        def kin(signal: str) -> tuple[str, str]:
            return signal.rpartition("/")[0], units[signal]

        plots = list(self.plots)
        home = next((at for at, plot in enumerate(plots) if kin(name) in map(kin, plot)), len(plots))
        home = min(home, MAX_PLOTS - 1)
        plots[home : home + 1] = [(*(plots[home] if home < len(plots) else ()), name)]
        return self.model_copy(update={"plots": tuple(plots)})

    def without(self, name: str) -> Self:
        plots = [tuple(other for other in plot if other != name) for plot in self.plots]
        return self.model_copy(update={"plots": tuple(filter(None, plots))})


def _matches(pattern: str, units: Mapping[str, str]) -> list[str]:
    with contextlib.suppress(InputError):
        return choose_signals([pattern], units)[1:]
    return []


def own_layouts() -> Path:
    return user_config_path("motorig") / "layouts"


def layout_files() -> dict[str, Path]:
    return {path.stem: path for folder in (READY, own_layouts()) for path in sorted(folder.glob("*.toml"))}


def load_layout(name: str) -> Layout:
    known = layout_files()
    if name not in known and not Path(name).suffix:
        raise InputError(f"There is no layout or file called '{name}'. {suggestion(name, known)}")
    return load_settings(Layout, known.get(name, Path(name)))


def save_layout(layout: Layout, path: Path) -> None:
    replace_text(path, settings_toml(layout))
