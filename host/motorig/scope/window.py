"""The scope's window: joins the source to the plots and panels."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDockWidget, QFileDialog, QMainWindow, QVBoxLayout, QWidget

from motorig.errors import InputError
from motorig.scope.analysis import crossings
from motorig.scope.history import History, RecordedRows, Rows
from motorig.scope.layout import Layout, load_layout, own_layouts, save_layout
from motorig.scope.panels import CursorTable, HealthStrip, SignalTree
from motorig.scope.parameters import ParameterPanel
from motorig.scope.plots import PlotStack
from motorig.scope.sources import Source
from motorig.scope.toolbar import NO_TRIGGER, Toolbar
from motorig.signals import Floats
from motorig.telemetry.recording import Recording

FRAME_MS = 25
BEFORE_TRIGGER = 0.25  # of the plot's width
FALLBACK_SIGNALS = 6


class ScopeWindow(QMainWindow):
    def __init__(self, source: Source, layout: str = "bike", overlay: Path | None = None) -> None:
        super().__init__()
        self.source = source
        self.wanted = self.shown = load_layout(layout)
        self.overlay = RecordedRows(Recording(overlay)) if overlay else None
        self.triggered_at: float | None = None
        self._attached: Rows | None = None
        self._frozen: Rows | None = None
        self._stale = True
        self._build()
        self.controls.layouts.setCurrentText(layout)
        self.controls.seconds.setValue(self.wanted.seconds)
        self.controls.overlay.setChecked(overlay is not None)
        self.controls.pause.setEnabled(source.live)
        self._connect()
        self.timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.refresh)
        self.timer.start()

    def _build(self) -> None:
        self.setWindowTitle(f"motorig scope: {self.source.title}")
        self.resize(1400, 820)
        self.controls, self.stack, self.health = Toolbar(), PlotStack(), HealthStrip()
        self.tree, self.parameters, self.readings = SignalTree(), ParameterPanel(self.source), CursorTable()
        self.addToolBar(self.controls)
        self.setCentralWidget(centre := QWidget())
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.stack, stretch=1)
        column.addWidget(self.health)
        left = self._dock("Signals", self.tree, Qt.DockWidgetArea.LeftDockWidgetArea)
        right = self._dock("Parameters", self.parameters, Qt.DockWidgetArea.RightDockWidgetArea)
        self._readings_dock = self._dock("Cursors", self.readings, Qt.DockWidgetArea.BottomDockWidgetArea)
        self._readings_dock.hide()
        self.resizeDocks([left, right], [240, 300], Qt.Orientation.Horizontal)

    def _dock(self, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title)
        dock.setWidget(widget)
        self.addDockWidget(area, dock)
        return dock

    def _connect(self) -> None:
        controls = self.controls
        controls.layouts.textActivated.connect(self._choose_layout)
        controls.save_layout.triggered.connect(self._save_layout)
        controls.pause.toggled.connect(self._pause)
        controls.seconds.valueChanged.connect(lambda seconds: self._look_at(self.stack.span[0], seconds))
        controls.cursors.toggled.connect(self._show_cursors)
        controls.spectrum.toggled.connect(lambda _: self._arrange(self.wanted))
        controls.overlay.triggered.connect(self._choose_overlay)
        controls.next_trigger.triggered.connect(self._go_to_next_trigger)
        self.tree.toggled.connect(self._toggle_signal)
        self.stack.moved_by_hand.connect(self._moved_by_hand)
        self.stack.cursors_moved.connect(self._redraw)
        self.health.stop.clicked.connect(lambda: self.source.send("stop"))
        self.parameters.says.connect(self.say)

    def say(self, message: str) -> None:
        self.statusBar().showMessage(message, 15_000)

    def refresh(self) -> None:
        self.source.poll()
        if self.source.data is not self._attached and self._frozen is None:
            self._attach()
        self.health.show_health(self.source.health(), self.source.connected)
        if self.source.data is self._attached:
            self.parameters.refresh()
        rows = self._frozen or self._attached
        if rows is None:
            return
        if isinstance(rows, History) and self._frozen is None:
            self._follow(rows)
        if self._stale:
            self._stale = False
            self.stack.draw(rows, *self.stack.span, self.overlay)
            if self.stack.cursor_times:
                self.readings.show_readings(rows, self.shown.signals, self.stack.cursor_times)

    def _attach(self) -> None:
        self._attached = rows = self.source.data
        assert rows
        self.triggered_at = None
        self.tree.list_signals(rows.units)
        self.parameters.list_parameters()
        if not self.wanted.resolved(rows.units).plots:
            self.wanted = Layout(plots=tuple((name,) for name in list(rows.units)[1 : 1 + FALLBACK_SIGNALS]))
        if not self.source.live:
            self.stack.span = (0.0, float(rows.columns(["time"])[0].max(initial=rows.step_s)))
        self._arrange(self.wanted)

    def _follow(self, rows: History) -> None:
        now, seconds = rows.newest("time"), self.controls.seconds.value()
        if self.controls.trigger.currentText() == NO_TRIGGER:
            start = max(now - seconds, 0.0)
            self._stale |= now < seconds or start != self.stack.span[0]
            self.stack.span = (start, start + seconds)
            return
        found = self._crossings(rows)
        captured = found[found <= now - (1 - BEFORE_TRIGGER) * seconds]
        if len(captured) and (self.triggered_at is None or captured[-1] - self.triggered_at >= seconds):
            self._show_trigger(float(captured[-1]), seconds)

    def _crossings(self, rows: Rows) -> Floats:
        times, values = rows.columns(["time", self.controls.trigger.currentText()])
        return crossings(times, values, self.controls.level.value(), rising=self.controls.edge.currentIndex() == 0)

    def _show_trigger(self, time: float, seconds: float) -> None:
        self.triggered_at = time
        self._look_at(time - BEFORE_TRIGGER * seconds, seconds)

    def _go_to_next_trigger(self) -> None:
        rows = self._frozen or self._attached
        if rows is None or self.controls.trigger.currentText() == NO_TRIGGER:
            return self.say("Choose a signal to trigger on.")
        if not len(found := self._crossings(rows)):
            return self.say("The signal never crosses that level.")
        later = found[found > (self.triggered_at or 0.0)]
        return self._show_trigger(float((later if len(later) else found)[0]), self.controls.seconds.value())

    def _look_at(self, start: float, seconds: float) -> None:
        self.stack.span = (start, start + seconds)
        self._redraw()

    def _redraw(self) -> None:
        self._stale = True

    def _pause(self, paused: bool) -> None:
        self._frozen = self._attached.frozen() if paused and isinstance(self._attached, History) else None
        self._redraw()

    def _moved_by_hand(self) -> None:
        self.controls.pause.setChecked(self.source.live)
        self._redraw()

    def _show_cursors(self, wanted: bool) -> None:
        start, end = self.stack.span
        if wanted:
            self._moved_by_hand()
        self.stack.show_cursors([start + share * (end - start) for share in (1 / 3, 2 / 3)] if wanted else [])
        self._readings_dock.setVisible(wanted)

    def _arrange(self, layout: Layout) -> None:
        self.wanted = layout
        if self._attached is not None:
            self.shown = layout.resolved(self._attached.units)
            self.stack.arrange(self.shown, self._attached.units, self.controls.spectrum.isChecked())
            self.tree.mark(self.shown.signals)
            self.controls.offer_triggers(self.shown.signals)
            self._redraw()

    def _toggle_signal(self, name: str, plotted: bool) -> None:
        assert self._attached
        self._arrange(self.shown.adding(name, self._attached.units) if plotted else self.shown.without(name))

    def _choose_layout(self, name: str) -> None:
        try:
            self._arrange(load_layout(name))
            self.controls.seconds.setValue(self.wanted.seconds)
        except InputError as error:
            self.say(str(error))

    def _save_layout(self) -> None:
        try:
            own_layouts().mkdir(parents=True, exist_ok=True)
            name, _ = QFileDialog.getSaveFileName(self, "Save the layout", str(own_layouts() / "mine.toml"), "*.toml")
            if name:
                path = Path(name).with_suffix(".toml")
                save_layout(self.shown.model_copy(update={"seconds": self.controls.seconds.value()}), path)
                self.controls.layouts.addItem(path.stem if path.parent == own_layouts() else str(path))
                self.controls.layouts.setCurrentIndex(self.controls.layouts.count() - 1)
        except (InputError, OSError) as error:
            self.say(str(error))

    def _choose_overlay(self, wanted: bool) -> None:
        name = QFileDialog.getOpenFileName(self, "Overlay a recording", "", "*.mcap")[0] if wanted else ""
        try:
            self.overlay = RecordedRows(Recording(name)) if name else None
        except InputError as error:
            self.say(str(error))
        self.controls.overlay.setChecked(self.overlay is not None)
        self._arrange(self.wanted)
