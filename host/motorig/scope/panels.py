"""The signal tree, the cursors' readings and the health strip."""

from collections.abc import Collection, Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from motorig.scope.history import Rows
from motorig.scope.sources import Health

GOOD, WARNING, BAD, IDLE = "#2e7d32", "#b26a00", "#c62828", "#546e7a"


def plain_label() -> QLabel:
    """Text from a file or a ride must not be taken for markup."""
    return QLabel(textFormat=Qt.TextFormat.PlainText)


class SignalTree(QWidget):
    toggled = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__()
        self.search = QLineEdit(placeholderText="Search signals", clearButtonEnabled=True)
        self.tree = QTreeWidget()
        self.tree.setIndentation(14)
        self.tree.setHeaderLabels(["Signal", "Unit"])
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, 56)
        self.leaves: dict[str, QTreeWidgetItem] = {}
        self._groups: dict[str, QTreeWidgetItem] = {}
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 4)
        column.addWidget(self.search)
        column.addWidget(self.tree)
        self.search.textChanged.connect(self._filter)
        self.tree.itemChanged.connect(
            lambda item, _: self.toggled.emit(item.toolTip(0), item.checkState(0) == Qt.CheckState.Checked)
        )

    def list_signals(self, units: dict[str, str]) -> None:
        self.tree.blockSignals(True)
        self.tree.clear()
        self.leaves, self._groups = {}, {"": self.tree.invisibleRootItem()}
        for name in sorted(set(units) - {"time"}):
            group, _, leaf = name.rpartition("/")
            self.leaves[name] = QTreeWidgetItem(self._group(group), [leaf, units[name]])
            self.leaves[name].setToolTip(0, name)
        self.tree.blockSignals(False)
        self._filter(self.search.text())

    def _group(self, path: str) -> QTreeWidgetItem:
        if path not in self._groups:
            parent, _, name = path.rpartition("/")
            self._groups[path] = QTreeWidgetItem(self._group(parent), [name])
        return self._groups[path]

    def mark(self, plotted: Collection[str]) -> None:
        self.tree.blockSignals(True)
        for name, item in self.leaves.items():
            item.setCheckState(0, Qt.CheckState.Checked if name in plotted else Qt.CheckState.Unchecked)
        for path, item in self._groups.items():
            item.setExpanded(item.isExpanded() or any(name.startswith(f"{path}/") for name in plotted))
        self.tree.blockSignals(False)

    def _filter(self, text: str) -> None:
        found = {name for name in self.leaves if all(word in name.lower() for word in text.lower().split())}
        for name, item in self.leaves.items():
            item.setHidden(name not in found)
        for path, item in self._groups.items():
            if path:
                item.setHidden(not any(name.startswith(f"{path}/") for name in found))
                item.setExpanded(item.isExpanded() or bool(text))


class CursorTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setHeaderLabels(["Signal", "A", "B", "B − A"])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def show_readings(self, rows: Rows, names: Sequence[str], cursor_times: Sequence[float]) -> None:
        self.clear()
        times, *columns = rows.columns(["time", *names])
        if not len(times):
            return
        at = np.searchsorted(times, np.asarray(cursor_times) - rows.step_s / 2).clip(max=len(times) - 1)
        for name, column in zip(["time", *names], [times, *columns], strict=True):
            first, second = column[at]
            QTreeWidgetItem(self, [name, *(f"{value:.6g}" for value in (first, second, second - first))])


class HealthStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.state, self.counts, self.faults = plain_label(), plain_label(), plain_label()
        self.faults.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.faults.setWordWrap(True)
        self.faults.setStyleSheet(f"color: {BAD}; font-weight: bold")
        self.stop = QPushButton("Stop the ride (Esc)")
        self.stop.setShortcut("Esc")
        self.stop.setStyleSheet(
            f":enabled {{ background: {BAD}; color: white; font-weight: bold }} * {{ padding: 6px }}"
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 2, 4, 2)
        for widget in (self.state, self.counts, self.faults, self.stop):
            row.addWidget(widget, stretch=int(widget is self.faults))
        self._shown: tuple[object, ...] = ()

    def show_health(self, health: Health, can_stop: bool) -> None:
        shown = (health.state, tuple(health.faults), tuple(health.counts.items()), can_stop)
        if shown == self._shown:
            return
        self._shown = shown
        colours = {"riding": GOOD, "no signal": BAD, "fallen": WARNING, "incomplete recording": WARNING}
        colour = BAD if health.faults else colours.get(health.state, IDLE)
        self.state.setText(health.state)
        self.state.setStyleSheet(f"background: {colour}; color: white; padding: 4px 12px; border-radius: 4px")
        self.counts.setText("   ".join(f"{name}: {count}" for name, count in health.counts.items()))
        self.faults.setText("\n".join(health.faults))
        self.stop.setEnabled(can_stop)
