"""The scope's controls."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLabel, QToolBar

from motorig.scope.history import KEPT_S
from motorig.scope.layout import layout_files

NO_TRIGGER = "off"


class Toolbar(QToolBar):
    def __init__(self) -> None:
        super().__init__("Controls", movable=False)
        self.layouts = QComboBox()
        self.layouts.addItems(list(layout_files()))
        self.seconds = QDoubleSpinBox(minimum=0.01, maximum=KEPT_S, suffix=" s")
        self.trigger, self.edge = QComboBox(), QComboBox()
        self.trigger.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.edge.addItems(["rises to", "falls to"])
        self.level = QDoubleSpinBox(decimals=3, minimum=-1e5, maximum=1e5, singleStep=0.1)
        for box in (self.seconds, self.level):
            box.setKeyboardTracking(False)

        self._labelled("Layout", self.layouts)
        self.save_layout = self.addAction("Save…")
        self.addSeparator()
        self.pause = self._switch("Pause", "Space")
        self.addWidget(self.seconds)
        self.cursors, self.spectrum = self._switch("Cursors", "C"), self._switch("Spectrum", "F")
        self.overlay = self._switch("Overlay…", "O")
        self.addSeparator()
        self._labelled("Trigger", self.trigger)
        self.addWidget(self.edge)
        self.addWidget(self.level)
        self.next_trigger = self.addAction("Next")
        self.next_trigger.setToolTip("While paused or in a recording, go to the next crossing")

    def _labelled(self, text: str, box: QComboBox) -> None:
        self.addWidget(QLabel(f" {text} "))
        self.addWidget(box)

    def _switch(self, text: str, key: str) -> QAction:
        action = self.addAction(text)
        action.setCheckable(True)
        action.setShortcut(key)
        action.setToolTip(f"{text} ({key})")
        return action

    def offer_triggers(self, names: list[str]) -> None:
        chosen = self.trigger.currentText()
        self.trigger.clear()
        self.trigger.addItems([NO_TRIGGER, *names])
        self.trigger.setCurrentText(chosen)
