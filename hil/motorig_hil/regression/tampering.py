"""What a bad link does to bytes. Assign one to a lane: `bench.board("handlebar").port.to_board.tamper = drop`."""

from collections.abc import Callable

Tamper = Callable[[bytes], bytes]


def drop(data: bytes) -> bytes:
    return b""


def corrupt(at: int = 5, bits: int = 0x10) -> Tamper:
    """Flips these bits in one byte of each write."""
    return lambda data: bytes(byte ^ bits if index == at else byte for index, byte in enumerate(data))


def lose_byte(at: int) -> Tamper:
    return lambda data: data[:at] + data[at + 1 :]


def replay() -> Tamper:
    """The next write comes again and again, in place of the later ones."""
    kept: list[bytes] = []

    def tamper(data: bytes) -> bytes:
        kept[:] = kept or [data]
        return kept[0]

    return tamper


def once(tamper: Tamper) -> Tamper:
    pending = [tamper]
    return lambda data: pending.pop()(data) if pending else data
