"""Starts a role's firmware. Arguments: its folder, the role, and the two descriptors of the bench's pipes."""

import sys

import pico_machine
import pico_rp2
import pico_time

sys.modules.update(machine=pico_machine, rp2=pico_rp2, time=pico_time)
sys.path.insert(0, sys.argv[1])
try:
    __import__(sys.argv[2]).main()
except Exception as error:
    sys.print_exception(error, sys.stderr)  # type: ignore[attr-defined]  # standard output is the link
