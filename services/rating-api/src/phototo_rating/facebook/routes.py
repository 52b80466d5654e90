from typing import Annotated, Literal
from urllib.parse import parse_qs, urlencode

from fastapi import APIRouter, Body, Path, Query, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import select

from phototo_common.errors import BadInput, Forbidden, NotFound, Unauthorized
from phototo_common.web.files import RAW_BODY
from phototo_rating.context import Context, Ctx
from phototo_rating.facebook import profiles
from phototo_rating.facebook.graph import App, hub_signature, read_signed_request
from phototo_rating.models import Reply
from phototo_rating.outside import inbox
from phototo_rating.outside.inbox import Received
from phototo_rating.play.routes import Player
from phototo_rating.tables.facebook import profiles as table

STATE = r"^[A-Za-z0-9_-]{1,63}\.[A-Za-z0-9_-]{1,63}\.[0-9]{1,12}\.[0-9a-f]{64}$"
Key = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]

STATUS_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>{title}</title>
<main style="max-width:34em;margin:4em auto;padding:0 1em;font:1.1em/1.5 system-ui,sans-serif">
<h1>{title}</h1><p>{text}</p><p style="overflow-wrap:anywhere">Confirmation code: {code}</p></main>
</html>"""
STATUSES = {
    None: ("Request not found", "We have no request with this code. Check the link."),
    False: ("Erasing your data", "We have your request, and are working on it. Look again soon."),
    True: (
        "Your data is erased",
        "We hold no name, picture or id from your Facebook account any more, and no ratings that "
        "you gave in a game that you had linked to it.",
    ),
}

router = APIRouter(tags=["facebook"])


class SignInStart(Reply):
    url: str = Field(description="Facebook's dialog. It leads back to the game.")


class SignIn(BaseModel):
    code: str = Field(max_length=4000)
    state: str = Field(pattern=STATE)


class Deletion(Reply):
    url: str
    confirmation_code: str


class _Changed(BaseModel):
    id: str = Field(pattern="^[0-9]{1,40}$")


class _Changes(BaseModel):
    object: str
    entry: list[_Changed]


@router.post("/session/facebook")
async def begin_facebook_sign_in(
    context: Ctx, player: Player, consent: Annotated[Literal[True], Body(embed=True)]
) -> SignInStart:
    """`consent`: the player agrees that anyone with the link sees their name and picture."""
    return SignInStart(url=await profiles.begin(context, player))


@router.get("/facebook/callback", status_code=303, response_class=RedirectResponse)
async def return_from_facebook(
    state: Annotated[str, Query(pattern=STATE)], code: Annotated[str, Query(max_length=4000)] = ""
) -> RedirectResponse:
    """Hands the code to the game, which alone has the player's token. A refusal has no code."""
    slug, source, *_ = state.split(".")
    fragment = urlencode({"facebook_code": code, "state": state})
    return RedirectResponse(f"/play/{slug}/{source}#{fragment}", 303)


@router.put("/session/facebook", status_code=204)
async def finish_facebook_sign_in(context: Ctx, player: Player, sign_in: SignIn) -> None:
    await profiles.finish(context, player, sign_in.code, sign_in.state)


@router.delete("/session/facebook", status_code=204)
async def sign_out_of_facebook(context: Ctx, player: Player) -> None:
    """Erases the name and picture. The ratings stay."""
    await context.db.write(profiles.sign_out, player)


@router.get("/faces/{key}", response_class=Response)
async def get_face(context: Ctx, key: Key) -> Response:
    named = select(table.c.picture, table.c.picture_type).filter_by(picture_key=key)
    found = await context.db.read(lambda connection: connection.execute(named).first())
    if found is None:
        raise NotFound("There is no such picture.")
    return Response(
        found.picture, 200, {"Cache-Control": "private, max-age=300"}, found.picture_type
    )


@router.get("/webhooks/facebook", response_class=PlainTextResponse)
async def answer_facebook_handshake(
    context: Ctx,
    mode: Annotated[str, Query(alias="hub.mode")] = "",
    token: Annotated[str, Query(alias="hub.verify_token")] = "",
    challenge: Annotated[str, Query(alias="hub.challenge")] = "",
) -> str:
    ours = context.settings.facebook_verify_token
    try:
        inbox.check_signature(
            token, *[ours.get_secret_value()] if ours and mode == "subscribe" else []
        )
    except Unauthorized:
        raise Forbidden("The verify token is not this server's.") from None
    return challenge


@router.post("/webhooks/facebook", openapi_extra=RAW_BODY)
async def receive_facebook_changes(request: Request, context: Ctx) -> Received:
    """Proves itself by its signature."""
    body = await request.body()
    expected = hub_signature(_secret(context), body)
    inbox.check_signature(request.headers.get("x-hub-signature-256", ""), expected)
    try:
        changes = _Changes.model_validate_json(body)
    except ValidationError as error:
        raise BadInput.from_pydantic(error.errors()) from None
    users = sorted({entry.id for entry in changes.entry}) if changes.object == "user" else []
    key = context.keys.digest("event", expected)
    await context.db.write(inbox.receive, "facebook", "change", key, {"changed": users})
    return Received()


@router.post("/webhooks/facebook/deauthorize", openapi_extra=RAW_BODY)
async def receive_facebook_deauthorization(request: Request, context: Ctx) -> Received:
    """Proves itself by its `signed_request`."""
    await _receive_signed(context, "deauthorize", await request.body())
    return Received()


@router.post("/webhooks/facebook/deletion", openapi_extra=RAW_BODY)
async def receive_facebook_deletion(request: Request, context: Ctx) -> Deletion:
    """Proves itself by its `signed_request`."""
    code = await _receive_signed(context, "deletion", await request.body())
    url = context.settings.link(f"/api/rating/facebook/deletions/{code}")
    return Deletion(url=url, confirmation_code=code)


@router.get("/facebook/deletions/{code}", response_class=HTMLResponse)
async def show_deletion_status(context: Ctx, code: Key) -> HTMLResponse:
    done = await context.db.read(profiles.deletion_is_done, code)
    title, text = STATUSES[done]
    page = STATUS_PAGE.format(title=title, text=text, code=code)
    return HTMLResponse(page, 404 if done is None else 200, {"Cache-Control": "no-store"})


def _secret(context: Context) -> str:
    try:
        return App(context.settings).secret
    except NotFound as problem:
        raise Unauthorized(problem.detail) from None


async def _receive_signed(context: Context, event: str, form: bytes) -> str:
    signed_request = parse_qs(form.decode(errors="replace")).get("signed_request", [""])[0]
    user = read_signed_request(_secret(context), signed_request)["user_id"]
    key = context.keys.digest("event", event, signed_request.partition(".")[2])[:32]
    body = {event: profiles.account_of(context, str(user))}
    await context.db.write(inbox.receive, "facebook", event, key, body)
    return key
