"""Where a ride's stream goes: in lock-step straight to its sinks, on the wall clock over the bus to other processes."""

from collections.abc import Sequence
from contextlib import ExitStack, closing

from motorig.files.archive import Archive
from motorig.ride.options import RideOptions
from motorig.signals import Signals
from motorig.telemetry.bus import Publisher
from motorig.telemetry.commands import Commands
from motorig.telemetry.follower import Follower
from motorig.telemetry.recorder import Recorder
from motorig.telemetry.status import StatusDisplay
from motorig.telemetry.stream import Json, Sink, Stream
from motorig.units import TICKS_PER_CUE

LOCK_STEP_BATCH_TICKS = 250


def open_stream(
    options: RideOptions,
    header: Json,
    files: Archive,
    signals: Signals,
    commands: Commands,
    sinks: Sequence[Sink],
    opened: ExitStack,
) -> Stream:
    """Whatever needs closing is left with `opened`."""
    if options.fast:
        inline: list[Sink] = [Recorder(options.out, files)] if options.out else []
        inline += [StatusDisplay()] if options.status else []
        return Stream(signals, header, [*inline, *sinks], LOCK_STEP_BATCH_TICKS)

    commands.listen()
    opened.callback(commands.close)
    bus = opened.enter_context(closing(Publisher()))
    stream = Stream(signals, {**header, "bus": bus.address, "commands": commands.address}, [bus, *sinks], TICKS_PER_CUE)
    if options.out:
        opened.callback(Follower(bus, commands, "motorig.telemetry.recorder:Recorder", options.out, files).close)
    if options.status:
        opened.callback(Follower(bus, commands, "motorig.telemetry.status:StatusDisplay").close)
    return stream
