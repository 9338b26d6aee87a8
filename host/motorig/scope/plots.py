"""The stack of plots on one time axis, with cursors, an overlay and a spectrum."""

import html
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal

from motorig.scope.analysis import amplitude_spectrum, between
from motorig.scope.history import Rows
from motorig.scope.layout import Layout

COLOURS = ("#4fc3f7", "#ffb74d", "#81c784", "#f48fb1", "#ce93d8", "#fff176", "#80cbc4", "#ef9a9a")
BACKGROUND, FOREGROUND = "#14181f", "#b8c0cc"
AXIS_WIDTH = 62
SPECTRUM_FLOOR = 1e-9


def _curve(plot: pg.PlotItem, colour: str, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> pg.PlotDataItem:
    # A wider pen is a hundred times slower. Drawing each pixel's least and greatest keeps a one-sample spike.
    curve = plot.plot(pen=pg.mkPen(colour, width=1, style=style), connect="finite", autoDownsampleFactor=1.0)
    curve.setDownsampling(auto=True, method="peak")
    return curve


class PlotStack(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    moved_by_hand = Signal()
    cursors_moved = Signal()

    def __init__(self) -> None:
        pg.setConfigOptions(foreground=FOREGROUND)
        super().__init__()
        self.setBackground(BACKGROUND)
        self.plots: list[pg.PlotItem] = []
        self.curves: dict[str, pg.PlotDataItem] = {}
        self.overlays: dict[str, pg.PlotDataItem] = {}
        self.spectra: dict[str, pg.PlotDataItem] = {}
        self.cursor_times: list[float] = []
        self._cursors: list[list[pg.InfiniteLine]] = []
        self.span = (0.0, 1.0)

    def arrange(self, layout: Layout, units: dict[str, str], spectrum: bool) -> None:
        self.clear()
        self.plots, self.curves, self.overlays, self.spectra, self._cursors = [], {}, {}, {}, []
        for row, names in enumerate(layout.plots):
            self._add_row(2 * row, names, units, spectrum, last=row == len(layout.plots) - 1)
        self.ci.layout.setVerticalSpacing(0)
        self.ci.layout.setColumnStretchFactor(0, 2)
        self.ci.layout.setColumnStretchFactor(1, int(spectrum))
        self.show_cursors(self.cursor_times)

    def _add_row(self, row: int, names: Sequence[str], units: dict[str, str], spectrum: bool, last: bool) -> None:
        colours = {name: COLOURS[at % len(COLOURS)] for at, name in enumerate(names)}
        keys = [f'<span style="color:{colours[n]}">{html.escape(f"{n} {in_brackets(units[n])}")}</span>' for n in names]
        label = self.addLabel(("&nbsp;" * 4).join(keys), row=row, col=0, colspan=2, justify="left", size="9pt")
        label.updateMin = lambda: None  # a long legend is cut off, rather than widening the plots
        label.setMinimumWidth(0)
        plot = self._new_plot(row + 1, 0, "time (s)" if last else None)
        plot.setMouseEnabled(x=True, y=False)
        plot.vb.sigRangeChangedManually.connect(lambda _: self._follow_hand(plot))
        plot.setXRange(*self.span, padding=0)
        self.plots.append(plot)
        beside = self._new_plot(row + 1, 1, "amplitude against frequency (Hz)" if last else None) if spectrum else None
        for name, colour in colours.items():
            self.overlays[name] = _curve(plot, f"{colour}90", Qt.PenStyle.DotLine)
            self.curves[name] = _curve(plot, colour)
            if beside is not None:
                beside.setLogMode(x=True, y=True)
                self.spectra[name] = beside.plot(pen=colour)

    def _new_plot(self, row: int, column: int, label: str | None) -> pg.PlotItem:
        plot = self.addPlot(row=row, col=column, enableMenu=False)
        plot.hideButtons()
        plot.showGrid(x=True, y=True, alpha=0.15)
        for side in ("left", "bottom"):
            plot.getAxis(side).enableAutoSIPrefix(False)
            plot.getAxis(side).setZValue(-1000)  # the grid goes behind the curves
            plot.getAxis(side).setStyle(maxTickLevel=1 if column == 0 else 0)
        plot.getAxis("left").setWidth(AXIS_WIDTH)
        plot.getAxis("bottom").setStyle(showValues=label is not None)
        if label:
            plot.setLabel("bottom", label)
        return plot

    def _follow_hand(self, plot: pg.PlotItem) -> None:
        start, end = plot.viewRange()[0]
        self.span = (start, end)
        self.moved_by_hand.emit()

    def draw(self, rows: Rows, start: float, end: float, overlay: Rows | None = None) -> None:
        self.span = (start, end)
        for plot in self.plots:
            plot.setXRange(start, end, padding=0)
        self._fill(self.curves, rows)
        if overlay:
            self._fill({name: curve for name, curve in self.overlays.items() if name in overlay.units}, overlay)
        for name, curve in self.spectra.items():
            frequencies, amplitudes = amplitude_spectrum(self.curves[name].yData, rows.step_s)
            curve.setData(frequencies, np.maximum(amplitudes, SPECTRUM_FLOOR))

    def _fill(self, curves: dict[str, pg.PlotDataItem], rows: Rows) -> None:
        times, *columns = rows.columns(["time", *curves])
        part = between(times, *self.span)
        shown = times[part].copy()
        for curve, column in zip(curves.values(), columns, strict=True):
            curve.setData(shown, column[part].copy())

    def show_cursors(self, times: Sequence[float]) -> None:
        for plot, lines in zip(self.plots, self._cursors, strict=False):
            for line in lines:
                plot.removeItem(line)
        self.cursor_times = list(times)
        self._cursors = [[self._cursor(plot, which) for which in range(len(times))] for plot in self.plots]

    def _cursor(self, plot: pg.PlotItem, which: int) -> pg.InfiniteLine:
        line = pg.InfiniteLine(self.cursor_times[which], movable=True, pen=pg.mkPen("w", style=Qt.PenStyle.DashLine))
        line.sigDragged.connect(lambda dragged: self.move_cursor(which, dragged.value()))
        plot.addItem(line, ignoreBounds=True)
        return line

    def move_cursor(self, which: int, time: float) -> None:
        self.cursor_times[which] = time
        for lines in self._cursors:
            lines[which].setValue(time)
        self.cursors_moved.emit()


def in_brackets(unit: str) -> str:
    return f"({unit})" if unit else ""
