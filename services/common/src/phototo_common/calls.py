"""Calls to a Phototo service. Its problem documents come back as the errors they stand for."""

from functools import cache
from typing import Any

import httpx

from phototo_common.errors import FieldError, Unavailable, problem_for
from phototo_common.logs import request_id

REQUEST_ID_HEADER = "x-request-id"
# Repeats the researcher's token, for calls in which a simulated player's takes its place.
RESEARCHER_HEADER = "x-phototo-researcher"

_tls_context = cache(httpx.create_ssl_context)  # Slow to make.


def checked(response: httpx.Response) -> httpx.Response:
    if response.is_success:
        return response
    if response.headers.get("content-type") != "application/problem+json":
        raise Unavailable(f"{response.url.path} answered {response.status_code}. Try again.")
    document = response.json()
    errors = [FieldError(**error) for error in document["errors"]]
    raise problem_for(response.status_code, document["detail"], errors, document.get("code"))


async def _pass_on_request_id(request: httpx.Request) -> None:
    if current := request_id.get():
        request.headers[REQUEST_ID_HEADER] = current


class ServiceClient:
    def __init__(
        self, name: str, origin: str, token: str, transport: httpx.AsyncBaseTransport | None = None
    ) -> None:
        self._name = name
        self._http = httpx.AsyncClient(
            base_url=f"{origin.rstrip('/')}/api/{name}",
            headers={"Authorization": f"Bearer {token}", RESEARCHER_HEADER: token},
            event_hooks={"request": [_pass_on_request_id]},
            timeout=httpx.Timeout(120, connect=5),
            # Below the servers' keep-alive, so that no call meets a closing connection.
            limits=httpx.Limits(keepalive_expiry=4),
            trust_env=False,
            verify=_tls_context(),
            transport=transport,
        )

    async def call(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            return checked(await self._http.request(method, path, **options))
        except httpx.TransportError as error:
            raise Unavailable(f"The {self._name} service does not answer. Try again.") from error

    async def aclose(self) -> None:
        await self._http.aclose()
