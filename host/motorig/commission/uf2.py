"""Installs MicroPython on a Pico in BOOTSEL mode, by copying the user's .uf2 to the drive that it shows."""

import re
import string
import struct
from contextlib import suppress
from pathlib import Path

from motorig.errors import InputError, RigError
from motorig.files.text import MEGABYTE, read_bytes

BLOCK_BYTES = 512
MAX_UF2_BYTES = 32 * MEGABYTE
MAGIC = (0x0A324655, 0x9E5D5157, 0x0AB16F30)
INFO = "INFO_UF2.TXT"
# A drive's Board-ID, and the UF2 family that runs our firmware on it.
CHIPS = {"RPI-RP2": ("Pico", 0xE48BFF56), "RP2350": ("Pico 2", 0xE48BFF59)}
MOUNT_PATTERNS = ("media/*", "media/*/*", "run/media/*/*", "Volumes/*")


def _chip_on(drive: Path) -> tuple[str, int] | None:
    with suppress(OSError):
        if found := re.search(r"Board-ID: *(\S+)", (drive / INFO).read_text(errors="replace")):
            return CHIPS.get(found[1])
    return None


def bootsel_drives() -> list[Path]:
    places = [place for pattern in MOUNT_PATTERNS for place in Path("/").glob(pattern)]
    return [drive for drive in (*places, *(Path(f"{c}:/") for c in string.ascii_uppercase[3:])) if _chip_on(drive)]


def _families(image: bytes, path: Path) -> set[int]:
    blocks = [] if len(image) % BLOCK_BYTES else list(struct.iter_unpack("<8I476xI", image))
    if not blocks or any((*block[:2], block[8]) != MAGIC for block in blocks):
        raise InputError("is not a whole UF2 file. Download MicroPython's .uf2 for your board again.", path)
    if blocks[-1][5] + 1 != blocks[-1][6]:
        raise InputError("stops before its last block. Download it again.", path)
    return {block[7] for block in blocks}


def install_uf2(path: Path, drive: Path | None = None) -> str:
    """Returns the name of the board. It restarts by itself."""
    image = read_bytes(path, MAX_UF2_BYTES)
    families = _families(image, path)
    drives = [drive] if drive else bootsel_drives()
    if len(drives) > 1:
        raise InputError(f"{' and '.join(map(str, drives))} are all in BOOTSEL mode. Choose one with --drive.")
    chip = _chip_on(drives[0]) if drives else None
    if chip is None:
        where = f"{drive} is not a Pico" if drive else "No Pico is"
        raise RigError(f"{where} in BOOTSEL mode. Hold its button while you plug it in, and mount the drive.")
    name, family = chip
    if family not in families:
        raise InputError(f"is not ARM firmware for the {name} on {drives[0]}. Download the one for that board.", path)
    try:
        (drives[0] / "micropython.uf2").write_bytes(image)
    except OSError as error:
        raise RigError(
            f"Copying to {drives[0]} stopped ({error.strerror}). Enter BOOTSEL mode and try again."
        ) from None
    return name
