"""Text in whatever encoding it was saved."""

import codecs
from pathlib import Path

from motorig.errors import InputError, unreadable
from motorig.files.archive import recall, remember

MEGABYTE = 1_000_000


def read_bytes(path: Path, max_bytes: int) -> bytes:
    if (data := recall(path)) is not None:
        return data
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(data) > max_bytes:
        raise InputError(f"is over the limit of {max_bytes / MEGABYTE:g} MB for this kind of file.", path)
    remember(path, data)
    return data


def _encoding(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) / 4:
            return encoding
    return "utf-8-sig"


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, UTF-16 or Windows-1252, with any line ends."""
    data = read_bytes(path, max_bytes)
    try:
        text = data.decode(_encoding(data))
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise InputError("is not a text file. Save it as plain text (for a spreadsheet, as CSV).", path)
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
