"""The operator's Facebook app: its dialog, its API and its signatures."""

import base64
import hmac
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

import httpx

from phototo_common.errors import BadInput, NotFound
from phototo_rating.outside.addresses import guarded
from phototo_rating.outside.calls import Outside
from phototo_rating.outside.inbox import check_signature
from phototo_rating.settings import RatingSettings

CALLBACK = "/api/rating/facebook/callback"
PICTURE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
PICTURE_BYTES = 200_000


@dataclass(frozen=True)
class Profile:
    user: str
    name: str
    picture: bytes | None = None
    picture_type: str | None = None


def proof(secret: str, token: str) -> str:
    return hmac.new(secret.encode(), token.encode(), "sha256").hexdigest()


def hub_signature(secret: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()


def read_signed_request(secret: str, signed_request: str) -> dict[str, Any]:
    given, _, payload = signed_request.partition(".")
    expected = base64.urlsafe_b64encode(hmac.digest(secret.encode(), payload.encode(), "sha256"))
    check_signature(given.rstrip("="), expected.decode().rstrip("="))
    with suppress(ValueError, LookupError, TypeError):
        fields: dict[str, Any] = json.loads(base64.urlsafe_b64decode(payload + "=="))
        if fields["algorithm"].upper() == "HMAC-SHA256" and fields["user_id"]:
            return fields
    raise BadInput("signed_request: It must name HMAC-SHA256 and a `user_id`.")


class App:
    def __init__(self, settings: RatingSettings) -> None:
        if not (settings.facebook_app_id and settings.facebook_app_secret):
            raise NotFound("This server has no Facebook app.")
        self._settings, self._id = settings, settings.facebook_app_id
        self.secret = settings.facebook_app_secret.get_secret_value()
        self._client = {"client_id": self._id, "redirect_uri": settings.link(CALLBACK)}
        self._graph = Outside(
            "Facebook",
            f"{settings.facebook_graph_url.rstrip('/')}/{settings.facebook_version}",
            settings.recruiter_timeout_s,
            secrets=[self.secret],
            explain=lambda response: response.json()["error"]["message"],
        )

    def dialog_url(self, state: str) -> str:
        query = self._client | {"state": state, "response_type": "code", "scope": "public_profile"}
        base = f"{self._settings.facebook_url.rstrip('/')}/{self._settings.facebook_version}"
        return f"{base}/dialog/oauth?{urlencode(query)}"

    async def profile_for(self, code: str) -> Profile:
        """The access token is used once, and not kept."""
        exchange = self._client | {"client_secret": self.secret, "code": code}
        with self._graph.reading():
            granted = await self._graph.call("GET", "/oauth/access_token", params=exchange)
            return await self._profile("me", granted.json()["access_token"])

    async def profile_of(self, user: str) -> Profile:
        return await self._profile(user, f"{self._id}|{self.secret}")

    async def _profile(self, who: str, token: str) -> Profile:
        query = {"fields": "id,name,picture", "access_token": token}
        query["appsecret_proof"] = proof(self.secret, token)
        with self._graph.reading():
            found = (await self._graph.call("GET", f"/{who}", params=query)).json()
            url = found.get("picture", {}).get("data", {}).get("url")
            name = found["name"].replace("\0", "")[:100]
            return Profile(str(found["id"]), name, *await self._picture(url))

    async def _picture(self, url: str | None) -> tuple[bytes, str] | tuple[None, None]:
        """A name is enough if the picture cannot be had."""
        settings = self._settings
        trusted = urlsplit(url or "")[:2] == urlsplit(settings.facebook_graph_url)[:2]
        with suppress(BadInput, httpx.HTTPError, TimeoutError):
            async with guarded(
                "GET", url or "", trusted, settings.recruiter_timeout_s / 4
            ) as reply:
                media_type, data = reply.headers.get("content-type", "").partition(";")[0], b""
                async for chunk in reply.aiter_bytes():
                    if len(data := data + chunk) > PICTURE_BYTES:
                        return None, None
                if reply.is_success and media_type in PICTURE_TYPES:
                    return data, media_type
        return None, None
