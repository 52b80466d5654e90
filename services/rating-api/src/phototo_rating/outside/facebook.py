"""Facebook's share dialog, which needs no sign-in."""

from urllib.parse import urlencode

from phototo_rating.settings import RatingSettings


def share_url(settings: RatingSettings, back: str) -> str:
    """Lacks only the link to share, which goes at its end."""
    base = settings.facebook_url.rstrip("/")
    if not settings.facebook_app_id:
        return f"{base}/sharer/sharer.php?u="
    query = {"app_id": settings.facebook_app_id, "display": "page", "redirect_uri": back}
    return f"{base}/dialog/share?{urlencode(query)}&href="
