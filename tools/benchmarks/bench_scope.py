"""The scope's frame, beside a frame of bare pyqtgraph with the same twelve curves."""

import os

import numpy as np
import psutil
import pyqtgraph as pg
import pytest

from motorig.scope.application import start_qt
from motorig.scope.history import History
from motorig.scope.layout import Layout, save_layout
from motorig.scope.sources import Source
from motorig.scope.window import ScopeWindow

NAMES = [f"group{plot}/signal{curve}" for plot in range(4) for curve in range(3)]
ROWS_PER_FRAME = 33
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


class Generator(Source):
    live = True

    def __init__(self):
        super().__init__()
        self.data = History(dict.fromkeys(["time", *NAMES], ""), 0.001)
        self.ticks, self.random = 0, np.random.default_rng(0)
        self.poll(70_000)

    def poll(self, rows=ROWS_PER_FRAME):
        times = (self.ticks + np.arange(1, rows + 1)) / 1000
        waves = np.sin(np.outer(times, np.arange(1, 13))) + self.random.normal(0, 0.05, (rows, 12))
        self.data.append(np.column_stack([times, waves]))
        self.ticks += rows


@pytest.mark.benchmark(group="scope")
def test_scope_frame(benchmark, tmp_path):
    application = start_qt()
    save_layout(Layout(plots=tuple((f"group{plot}",) for plot in range(4))), tmp_path / "twelve.toml")
    window = ScopeWindow(Generator(), str(tmp_path / "twelve.toml"))
    window.timer.stop()
    window.show()

    def frame():
        window.refresh()
        application.processEvents()

    for _ in range(200):
        frame()
    paints = []
    window.stack.scene().sigPrepareForPaint.connect(lambda: paints.append(None))
    before = psutil.Process().memory_info().rss
    benchmark.pedantic(frame, rounds=1800)
    benchmark.extra_info["growth_mb"] = (psutil.Process().memory_info().rss - before) / 1e6
    assert len(window.stack.curves) == 12
    benchmark.extra_info["paints"] = len(paints)
    assert len(paints) >= 1800
    window.close()


@pytest.mark.benchmark(group="scope")
def test_bare_pyqtgraph_frame(benchmark):
    application, source = start_qt(), Generator()
    view = pg.GraphicsLayoutWidget(size=(850, 750), show=True)
    plots = [view.addPlot(row=row, col=0) for row in range(4)]
    curves = [plot.plot() for plot in plots for _ in range(3)]

    def frame():
        source.poll()
        times, *columns = source.data.columns(["time", *NAMES])
        for curve, column in zip(curves, columns, strict=True):
            curve.setData(times[-10_000:], column[-10_000:])
        application.processEvents()

    benchmark.pedantic(frame, rounds=200, warmup_rounds=5)
    view.close()
