from contextlib import ExitStack, closing

import pytest

from motorig.boards.emulated import emulate_board
from motorig.boards.settings import HandlebarSettings, SensorsSettings
from motorig.signals import Signals


@pytest.fixture
def opened():
    """Closes what it is given when the test ends."""
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture
def serve(opened):
    """An emulated board, and the pty on which it passes for a real one."""

    def serve_board(role, kind="sim", each_tick=None, **settings):
        model = HandlebarSettings if role == "handlebar" else SensorsSettings
        board = opened(emulate_board(kind, model(**settings), Signals()))
        return board, opened(board.serve(each_tick=each_tick and (lambda: each_tick(board)))).port_name

    return serve_board


@pytest.fixture
def bench_file(write):
    def write_bench(more="", **ports):
        tables = [
            f'[{role}]\nkind = "real"\nport = "{ports[role]}"\n' if role in ports else f'[{role}]\nkind = "absent"\n'
            for role in ("sensors", "handlebar")
        ]
        return write("bench.toml", "# my rig\n" + "".join(tables) + more)

    return write_bench
