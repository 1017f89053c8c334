"""What a request must get past: its host, its origin, its size and a time limit."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI
from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_BYTES = 10**6
SECONDS_TO_SEND = 10.0
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
ANY_HOST = "*"


def guard(app: FastAPI, hosts: Sequence[str]) -> None:
    """Answer only requests to these hosts, and none that another site's page has sent.

    A page in any tab can post to loopback, and by pointing its own name there can read the answer.
    """
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BYTES)
    app.add_middleware(_OriginCheck, proxies=[h for h in hosts if h not in LOOPBACK_NAMES])
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False)


@dataclass(frozen=True)
class _OriginCheck:
    """Refuses a foreign `Origin`. Any other body is read as JSON, so a bare `curl -d` works."""

    app: ASGIApp
    proxies: Sequence[str]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            headers = MutableHeaders(scope=scope)
            if "origin" in headers and not self._is_allowed(headers["origin"], headers["host"]):
                detail = "this page's origin is not the server's. --allow-host names a proxy"
                return await JSONResponse({"detail": detail}, 403)(scope, receive, send)
            headers["content-type"] = "application/json"
        return await self.app(scope, receive, send)

    def _is_allowed(self, origin: str, host: str) -> bool:
        _, _, address = origin.lower().partition("://")
        name = address.rpartition(":")[0] or address
        return address == host.lower() or name in self.proxies


class RequestTimeoutProtocol(H11Protocol):
    """Drops a client that takes too long to send a request, or to take its answer.

    uvicorn's own time-out covers only the silence after an answer.
    """

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._start_clock()

    def on_response_complete(self) -> None:
        self._clock.cancel()
        self._start_clock()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._clock.cancel()
        super().connection_lost(exc)

    def _start_clock(self) -> None:
        self._clock: asyncio.TimerHandle = self.loop.call_later(SECONDS_TO_SEND, self._time_is_up)

    def _time_is_up(self) -> None:
        request = self.cycle
        is_being_answered = request and not request.more_body and not request.response_complete
        if is_being_answered and not self.flow.write_paused:
            self._start_clock()
        else:
            self.transport.abort()
