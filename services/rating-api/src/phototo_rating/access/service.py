"""Named tokens, and their publication to the other services."""

import time
from contextlib import suppress

from anyio import to_thread
from sqlalchemy import Connection, delete, select

from phototo_common.errors import Conflict, NotFound
from phototo_common.tokens import GRANTS_KEY, Grant, Grants, new_token, publish, token_hash
from phototo_rating.access.schemas import IssuedToken, NamedToken, TokenCreate
from phototo_rating.context import Context
from phototo_rating.storage.database import upsert
from phototo_rating.tables.access import tokens


def issue(connection: Connection, wanted: TokenCreate) -> IssuedToken:
    token, now = new_token(), time.time()
    expires_at = now + wanted.expires_in_days * 86_400 if wanted.expires_in_days else None
    values = {"name": wanted.name, "scope": wanted.scope, "expires_at": expires_at}
    insert = upsert(connection, tokens).values(
        **values, token_hash=token_hash(token), created_at=now
    )
    row = connection.execute(insert.on_conflict_do_nothing().returning(tokens)).first()
    if row is None:
        raise Conflict.at("name", f"A token is already named “{wanted.name}”. Choose another name.")
    return IssuedToken(token=token, **row._mapping)


def listed(connection: Connection) -> list[NamedToken]:
    rows = connection.execute(select(tokens).order_by(tokens.c.id))
    return [NamedToken(**row._mapping) for row in rows]


def revoke(connection: Connection, token_id: int) -> None:
    if not connection.execute(delete(tokens).where(tokens.c.id == token_id)).rowcount:
        raise NotFound(f"No token has the id {token_id}.")


async def publish_grants(context: Context) -> None:
    """Also run every few seconds, which mends a crash or a race between replicas."""
    rows = await context.db.read(lambda c: c.execute(select(tokens)).all())
    grants = {row.token_hash: Grant(**row._mapping) for row in rows}
    grants[token_hash(context.keys.service)] = Grant(name="rating API", scope="full")
    if admin := context.settings.admin_token:
        grants[token_hash(admin.get_secret_value())] = Grant(name="admin", scope="full")
    current = Grants(by_token_hash=grants, link_key=context.keys.links)

    def publish_if_changed() -> None:
        with suppress(NotFound, ValueError):
            if Grants.model_validate_json(context.blobs.get(GRANTS_KEY)) == current:
                return
        publish(context.blobs, current)

    await to_thread.run_sync(publish_if_changed)
