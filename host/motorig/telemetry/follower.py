"""Runs a sink in a process of its own, fed from the bus, so that it can never hold up the ride."""

import pkgutil
import signal
import subprocess
import sys
import threading
import time

from motorig.errors import RigError
from motorig.telemetry.bus import Publisher, Subscriber
from motorig.telemetry.commands import Commands, CommandSender

START_WITHIN_S = 60
FINISH_WITHIN_S = 20


class Follower:
    def __init__(self, bus: Publisher, commands: Commands, sink: str, *arguments: str) -> None:
        """`sink` is "module:Class". Returns once it has the header, so that it misses no row."""
        ready = threading.Event()
        commands.on("ready", lambda _: ready.set())
        command = [sys.executable, "-m", __name__, bus.address, sink, *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        deadline = time.monotonic() + START_WITHIN_S
        while not ready.wait(0.005):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RigError(f"{sink} did not start; its own message, if any, is above.")
            bus.greet_subscribers()
            commands.poll()

    def close(self) -> None:
        try:
            self.process.communicate(timeout=FINISH_WITHIN_S)
        except subprocess.TimeoutExpired:
            self.process.kill()


def _follow(address: str, sink_name: str, *arguments: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the ride ends us, after it has parked
    parent = threading.Thread(target=sys.stdin.read, daemon=True)  # returns when the ride closes or dies
    parent.start()
    sink = pkgutil.resolve_name(sink_name)(*arguments)
    subscriber = Subscriber(address, sink)
    while subscriber.header is None and parent.is_alive():
        subscriber.deliver(100)
    if subscriber.header is None:
        return
    sender = CommandSender(subscriber.header["commands"])
    sender.send("ready")
    while not subscriber.ended and (subscriber.deliver(500) or parent.is_alive()):
        pass
    if not subscriber.ended:
        sink.end(None)
    sender.close()
    subscriber.close()
    parent.join()


if __name__ == "__main__":
    _follow(*sys.argv[1:])
