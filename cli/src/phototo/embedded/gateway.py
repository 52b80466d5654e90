"""Routes by path, as the production gateway does.

By aiohttp, since httpx sends a whole upload before it reads that a service has refused it.
"""

from collections.abc import Mapping

import aiohttp
from starlette.requests import Request
from starlette.responses import StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from yarl import URL

from phototo_common.errors import Unavailable
from phototo_common.web.problems import problem_response

OF_ONE_HOP = {b"connection", b"keep-alive", b"transfer-encoding", b"expect", b"date", b"server"}


class Gateway:
    """Hands `/api/NAME/` to that service's process, and all else to `app`."""

    def __init__(self, app: ASGIApp, origins: Mapping[str, str]) -> None:
        self._app, self._origins = app, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        for name, origin in self._origins.items():
            if scope["type"] == "http" and scope["path"].startswith(f"/api/{name}/"):
                await _forward(name, origin, Request(scope, receive), send)
                return
        await self._app(scope, receive, send)


async def _forward(name: str, origin: str, request: Request, send: Send) -> None:
    """By aiohttp, since httpx would send a whole upload before it read the refusal."""
    scope, given = request.scope, request.headers
    target = (scope["raw_path"] + b"?" + scope["query_string"]).rstrip(b"?").decode("latin-1")
    headers = {key: value for key, value in given.items() if key.encode() not in OF_ONE_HOP}
    has_body = "content-length" in given or "transfer-encoding" in given
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout()) as http:
        try:
            reply = await http.request(
                request.method,
                URL(origin + target, encoded=True),
                headers=headers | {"x-forwarded-for": scope["client"][0]},
                skip_auto_headers=["Accept", "Accept-Encoding", "Content-Type"],
                data=request.stream() if has_body else None,
                expect100=has_body,
                allow_redirects=False,
                auto_decompress=False,
            )
        except aiohttp.ClientError:
            problem = Unavailable(f"The {name} service has stopped. Try again in a moment.")
            await problem_response(problem)(scope, request.receive, send)
            return
        async with reply:
            response = StreamingResponse(reply.content.iter_any(), reply.status)
            response.raw_headers = [h for h in reply.raw_headers if h[0].lower() not in OF_ONE_HOP]
            await response(scope, request.receive, send)
