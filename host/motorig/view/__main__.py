"""The view's process. ride/viewer.py starts it, and sends it each ride on standard input until that closes."""

import asyncio
import json
import pickle
import signal
import sys
from typing import Any

from motorig.errors import MotorigError, import_extra


def _answer(**answer: str) -> None:
    print(json.dumps(answer), flush=True)


def _next_ride() -> Any:
    try:
        return pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return None


async def _serve(host: str | None = None) -> None:
    import_extra("aiohttp", "view")
    from motorig.view.server import Server

    server = Server(host)
    async with server.serving():
        _answer(url=server.access.url)
        while ride := await asyncio.to_thread(_next_ride):
            await server.show(*ride)
            _answer()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the ride ends us, after it has parked
    try:
        asyncio.run(_serve(*sys.argv[1:]))
    except MotorigError as error:
        _answer(refusal=str(error))
