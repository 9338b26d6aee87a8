from contextlib import ExitStack, closing

import pytest

from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.plugins import load_plugin
from motorig.signals import Signals


class RigOnPty:
    """An emulated board that passes for a real one. Until its motor first comes on, someone flicks its stop switch."""

    def __init__(self, role, kind, opened, flicking=False, **settings):
        model = HandlebarSettings if role == "handlebar" else SensorsSettings
        self.board = opened.enter_context(closing(load_plugin("emulators", kind)(model(**settings), Signals())))
        self.flicking, self.was_enabled, self.ticks = flicking, False, 0
        self.watch = lambda: None
        self.served = opened.enter_context(self.board.serve(each_tick=self._each_tick))
        self.table = f'[{role}]\nkind = "real"\nport = "{self.served.port_name}"\n'

    def _each_tick(self):
        self.ticks += 1
        self.was_enabled |= bool(self.board.wires.pins_out)
        if self.flicking:
            self.board.plant.bar.stop_open = self.ticks % 3000 < 400 and not self.was_enabled
        self.watch()


@pytest.fixture
def on_pty():
    with ExitStack() as opened:
        yield lambda role, kind="sim", **options: RigOnPty(role, kind, opened, **options)
