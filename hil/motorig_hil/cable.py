"""The USB cable between host and emulated board, and what can go wrong with it."""

import errno
from collections import deque
from collections.abc import Callable

from motorig.boards.port import Port


class Lane:
    """One direction."""

    def __init__(self, delay_ticks: int = 0, batch_ticks: int = 1, tamper: Callable[[bytes], bytes] = bytes) -> None:
        self.delay_ticks = delay_ticks
        self.batch_ticks = batch_ticks  # bytes come out only this often, as behind an adapter's latency timer
        self.tamper = tamper  # sees each write, and may drop, corrupt or repeat it
        self._under_way: deque[tuple[int, bytes]] = deque()

    def put(self, data: bytes, now: int) -> None:
        if data:
            self._under_way.append((now + self.delay_ticks, self.tamper(data)))

    def take(self, now: int) -> bytes:
        arrived = b""
        while self._under_way and self._under_way[0][0] <= now - now % self.batch_ticks:
            arrived += self._under_way.popleft()[1]
        return arrived


class Cable:
    """The host's port. It costs nothing until one of its lanes is touched."""

    def __init__(self, board: Port) -> None:
        self._board = board
        self._to_board, self._to_host = Lane(), Lane()
        self._now = 0
        self._unplugged = False
        self.is_perfect = True
        self.read: Callable[[], bytes] = board.read
        self.write: Callable[[bytes], None] = board.write

    @property
    def to_board(self) -> Lane:
        self._use_lanes()
        return self._to_board

    @property
    def to_host(self) -> Lane:
        self._use_lanes()
        return self._to_host

    def set_round_trip(self, ticks: int) -> None:
        """From a status to the tick that takes its answer. A perfect cable has one tick."""
        self.to_board.delay_ticks, self.to_host.delay_ticks = ticks // 2, (ticks - 1) // 2

    def unplug(self, unplugged: bool = True) -> None:
        """The board keeps its power."""
        self._use_lanes()
        self._unplugged = unplugged

    def _use_lanes(self) -> None:
        self.is_perfect, self.read, self.write = False, self._read, self._write

    def _check(self) -> None:
        if self._unplugged:
            raise OSError(errno.EIO, "Input/output error")

    def _read(self) -> bytes:
        self._check()
        self._to_host.put(self._board.read(), self._now)
        return self._to_host.take(self._now)

    def _write(self, data: bytes) -> None:
        self._check()
        self._to_board.put(data, self._now)

    def tick(self) -> None:
        """Before each of the board's ticks."""
        self._to_host.put(self._board.read(), self._now)
        if arrived := self._to_board.take(self._now):
            self._board.write(arrived)
        self._now += 1

    def close(self) -> None:
        pass
