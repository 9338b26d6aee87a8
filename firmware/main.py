"""Starts the firmware that /motorig/current names. Flashing replaces that one file last, so a switch is atomic."""

import sys


def start() -> None:
    try:
        with open("/motorig/current") as file:
            layout, slot, role, version = file.read().split()
    except OSError:
        return  # the first flashing has not finished
    if layout == "1":
        sys.path.insert(0, "/motorig/" + slot)
        __import__(role).main(int(version, 16))


start()
