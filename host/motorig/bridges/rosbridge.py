"""A rosbridge v2 WebSocket server."""

import asyncio
import contextlib
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from motorig.bridges.bridge import Bridge
from motorig.bridges.ros_session import RosSession
from motorig.bridges.ros_topics import published_topics
from motorig.errors import import_extra
from motorig.signals import Floats
from motorig.telemetry.addresses import Address, parse_address, unusable
from motorig.telemetry.stream import Json

if TYPE_CHECKING:
    from aiohttp import web
else:
    web = import_extra("aiohttp.web", "bridges")

DEFAULT_PORT = 9090
MAX_CLIENTS = 16
MAX_MESSAGE_BYTES = 16_384


class RosBridge(Bridge):
    def __init__(self, address: str = "") -> None:
        super().__init__()
        self._topics = published_topics(self)
        self._clients: dict[web.WebSocketResponse, tuple[RosSession, asyncio.Event]] = {}
        self._loop = asyncio.new_event_loop()
        self.address: Address = self._loop.run_until_complete(self._start(parse_address(address, DEFAULT_PORT)))
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    async def _start(self, address: Address) -> Address:
        app = web.Application()
        app.router.add_get("/", self._serve)
        self._runner = web.AppRunner(app, shutdown_timeout=0.5)
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, *address).start()
        except (OSError, UnicodeError) as error:
            raise unusable(address, error) from None
        host, port = self._runner.addresses[0][:2]
        return host, port

    def begin(self, header: Json) -> None:
        super().begin(header)
        self._topics = published_topics(self)

    def rows(self, batch: Floats) -> None:
        super().rows(batch)
        time = self.latest["time"]
        self._for_each_client(lambda session: session.publish_due(time))

    def event(self, event: Json) -> None:
        self._for_each_client(lambda session: session.publish_event(event))

    def end(self, summary: Json | None) -> None:
        super().end(summary)
        self._for_each_client(lambda session: session.publish_due(None))

    def _for_each_client(self, work: Callable[[RosSession], None]) -> None:
        def in_the_loop() -> None:
            for session, has_mail in self._clients.values():
                work(session)
                has_mail.set()

        if self._clients:
            self._loop.call_soon_threadsafe(in_the_loop)

    def _may_connect(self, request: web.Request) -> bool:
        """Any page that the user opens can reach loopback, so only this machine's own pages may."""
        origin = request.headers.get("Origin")
        transport = request.transport.get_extra_info("sockname") if request.transport else ("",)
        with contextlib.suppress(ValueError):
            return origin is None or urlsplit(origin).hostname in ("localhost", "127.0.0.1", "::1", transport[0])
        return False

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        if not self._may_connect(request):
            return web.Response(status=403, text="Pages from other sites may not connect.")
        if len(self._clients) >= MAX_CLIENTS:
            return web.Response(status=503, text=f"There are {MAX_CLIENTS} clients already.")
        socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, compress=False, timeout=0.5)
        await socket.prepare(request)
        session, has_mail = self._clients[socket] = RosSession(self, lambda: self._topics), asyncio.Event()
        sender = asyncio.create_task(_send(socket, session, has_mail))
        try:
            async for message in socket:
                if isinstance(message.data, str | bytes):
                    session.receive(message.data)
                    has_mail.set()
                else:  # oversized or badly framed, after which the connection closes
                    self.dropped += 1
        finally:
            sender.cancel()
            del self._clients[socket]
        return socket

    async def _stop(self) -> None:
        await asyncio.sleep(0.05)  # for the last messages
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(socket.close() for socket in list(self._clients))), 1.0)
        await self._runner.cleanup()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        super().close()


async def _send(socket: web.WebSocketResponse, session: RosSession, has_mail: asyncio.Event) -> None:
    with contextlib.suppress(ConnectionError):
        while await has_mail.wait():
            has_mail.clear()
            while session.outbox:
                await socket.send_str(session.outbox.popleft())
