"""The files that make up the boards' firmware."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from motorig.errors import InputError, RigError, suggestion
from motorig.files.output import prepare_output
from motorig.sources import FIRMWARE, SHARED

# MicroPython's numbers for the architectures, and the processors that we build them for.
BOARDS = {"pico": (4, "cortex_m0plus"), "pico2": (7, "cortex_m4"), "unix": (2, "")}
MPY_FORMAT = (6, 3)
LAUNCHER = "main.py"
MANIFEST = "motorig-firmware.json"


@cache
def firmware_version() -> str:
    """A digest of the sources, so that it is the same for every board and compiler."""
    patterns = ((SHARED, "*.[ch]"), (FIRMWARE, "*.py"), (FIRMWARE, "native/*"))
    sources = [path for folder, pattern in patterns for path in sorted(folder.glob(pattern))]
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)).hexdigest()[:7]


@cache
def build_firmware(board: str) -> dict[str, bytes]:
    """By file name. The same files serve both roles."""
    from motorig.boards import native  # its ELF reader is slow to import, and a ride does not need it

    if board not in BOARDS:
        raise InputError(f"There is no board called '{board}'. {suggestion(board, BOARDS)}")
    target = native.unix_target() if board == "unix" else native.arm_target(*BOARDS[board])
    module = native.pack_module(target, native.build_image(target))
    return {"motorig_core.mpy": module} | {path.name: path.read_bytes() for path in sorted(FIRMWARE.glob("*.py"))}


def board_for(mpy: int) -> str:
    """From `sys.implementation._mpy`."""
    found = (mpy & 0xFF, mpy >> 8 & 3)
    if found != MPY_FORMAT:
        raise RigError(
            "This MicroPython loads native modules of format {}.{}, not {}.{}. ".format(*found, *MPY_FORMAT)
            + "Install MicroPython 1.26 to 1.29 with `motorig flash --uf2 FILE`."
        )
    for board, (architecture, _) in BOARDS.items():
        if architecture == mpy >> 10 & 0xF:
            return board
    raise RigError("This is not a Pico or a Pico 2 running ARM code. Install its ARM .uf2 with `motorig flash --uf2`.")


def write_firmware(board: str, folder: Path, overwrite: bool = False) -> dict[str, Any]:
    """Returns the manifest, which is written too. An earlier build is replaced, but no other file is."""
    if folder.is_file():
        raise InputError("is a file. Name a folder for the firmware.", folder)
    files = build_firmware(board)
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = {"format": 1, "board": board, "version": firmware_version(), "sha256": digests}
    files = files | {MANIFEST: json.dumps(manifest, indent=2).encode()}
    paths = [prepare_output(folder / name, overwrite or (folder / MANIFEST).exists()) for name in files]
    for path in paths:
        path.write_bytes(files[path.name])
    return manifest
