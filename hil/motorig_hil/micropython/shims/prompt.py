"""The raw REPL, as far as mpremote needs it. The unix port's own would stop the bench's clock while it waits."""

import io
import sys

import pico_machine

BANNER = b"raw REPL; CTRL-B to exit\r\n>"
ENTER, LEAVE, INTERRUPT, END, PASTE = 1, 2, 3, 4, 5
WINDOW_BYTES = 4096

_byte = bytearray(1)


def _read() -> int:
    while not sys.stdin.buffer.readinto(_byte):  # type: ignore[union-attr]
        pico_machine.idle()
    return _byte[0]


def write(data: bytes) -> None:
    while data := data[sys.stdout.buffer.write(data) or 0 :]:
        pico_machine.idle()


def traceback(error: Exception) -> bytes:
    text = io.StringIO()
    sys.print_exception(error, text)  # type: ignore[attr-defined]
    return text.getvalue().encode()


def _execute(source: bytearray, names: dict) -> None:
    complaint = b""
    try:
        if not all(0 < byte < 128 for byte in source):  # frames from a host that has not noticed the firmware's end
            raise SyntaxError("invalid syntax")
        exec(source.decode(), names)
    except Exception as error:
        complaint = traceback(error)
    write(b"\x04" + complaint + b"\x04>")


def _paste(names: dict) -> None:
    write(b"R\x01" + WINDOW_BYTES.to_bytes(2, "little"))
    source = bytearray()
    while (byte := _read()) not in (END, INTERRUPT):
        source.append(byte)
        if len(source) % WINDOW_BYTES == 0:
            write(b"\x01")
    write(b"\x04")
    _execute(source if byte == END else bytearray(b"raise OSError('interrupted')"), names)


def run() -> None:
    names: dict = {}
    line, raw = bytearray(), False
    while True:
        byte = _read()
        if byte == ENTER and raw and line == bytes((PASTE, ord("A"))):
            _paste(names)
        elif byte == ENTER:
            raw = True
            write(b"\r\n" + BANNER)
        elif byte == LEAVE:
            raw = False
        elif byte == END and raw and line:
            write(b"OK")
            _execute(line, names)
        elif byte == END and raw:
            names = {}
            write(b"OK\r\nMPY: soft reboot\r\n" + BANNER)
        elif byte != INTERRUPT and raw:
            line.append(byte)
            continue
        line = bytearray()
