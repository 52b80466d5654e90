"""The signed token of Prolific's secure study links."""

import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from joserfc import jwt
from joserfc.errors import InvalidKeyIdError, JoseError
from joserfc.jwk import KeySet

from phototo_common.errors import BadInput
from phototo_rating.outside.calls import Outside
from phototo_rating.settings import RatingSettings

ISSUER = "https://www.prolific.com"
KEYS_LIFE_S = 3600
KEYS_REST_S = 30  # Between readings on account of a key that is not among them.

NOT_SIGNED = "This link's signature is wrong or too old. Open the study from Prolific again."

_keys_by_url: dict[str, tuple[float, KeySet]] = {}


def check(token: str, keys: KeySet, link: str, vouched: Mapping[str, str]) -> None:
    """`vouched` is what the token must say: ids by their names in the query, and the workspace."""
    claims = jwt.decode(token, keys, algorithms=["RS256"]).claims
    audiences = claims["aud"] if isinstance(claims["aud"], list) else [claims["aud"]]
    if not (
        claims["iss"] == ISSUER
        and time.time() <= claims["exp"]
        and claims["sub"] == vouched["SESSION_ID"]
        and _page(link) in map(_page, audiences)
        and vouched.items() <= claims["prolific"].items()
    ):
        raise BadInput(NOT_SIGNED, code="bad_link")


async def verify(
    token: str, link: str, vouched: Mapping[str, str], settings: RatingSettings
) -> None:
    try:
        try:
            check(token, await _keys(settings, KEYS_LIFE_S), link, vouched)
        except InvalidKeyIdError:
            check(token, await _keys(settings, KEYS_REST_S), link, vouched)
    except (JoseError, ValueError, LookupError, TypeError, AttributeError):
        raise BadInput(NOT_SIGNED, code="bad_link") from None


def _page(url: str) -> tuple[str, str, str]:
    """Without the query, whose placeholders may or may not be filled in."""
    parts = urlsplit(url)
    return parts.scheme, parts.netloc.lower(), parts.path.rstrip("/")


async def _keys(settings: RatingSettings, max_age_s: float) -> KeySet:
    url = settings.prolific_api_url
    if url not in _keys_by_url or time.monotonic() - _keys_by_url[url][0] > max_age_s:
        prolific = Outside("Prolific", url, settings.recruiter_timeout_s)
        response = await prolific.call("GET", "/.well-known/study/jwks.json")
        with prolific.reading():
            _keys_by_url[url] = time.monotonic(), KeySet.import_key_set(response.json())
    return _keys_by_url[url][1]
