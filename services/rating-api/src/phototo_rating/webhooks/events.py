"""Outgoing events, stored in the transaction that causes them."""

import json
import secrets
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal

from sqlalchemy import Connection, Row, insert, select

from phototo_rating.jobs.outbox import enqueue
from phototo_rating.tables.assignment import places
from phototo_rating.tables.webhooks import deliveries, endpoints

if TYPE_CHECKING:
    from phototo_rating.studies.blueprint import Blueprint

EventType = Literal["round.finished", "rater.excluded", "quota.reached"]
Event = tuple[EventType, dict[str, Any]]
# A round as it was before screening, and the verdict that changed it.
Judged = tuple[Row[*tuple[Any, ...]], Mapping[str, Any]]


def has_listeners(connection: Connection, study_id: int) -> bool:
    own = select(endpoints.c.id).filter_by(study_id=study_id, enabled=True)
    return connection.scalar(own.limit(1)) is not None


def announce(
    connection: Connection,
    study: "Blueprint",
    judged: Sequence[Judged],
    kept_changes: Mapping[tuple[str, int], int],
) -> None:
    """Call under the study's lock, once screening has moved the quotas."""
    if not study.has_listeners or study.is_draft or not judged:
        return
    events = [*_finished(judged), *_excluded(judged), *_reached(connection, study, kept_changes)]
    # Locked, so that none is deleted before its deliveries are stored.
    own = select(endpoints).filter_by(study_id=study.id, enabled=True).with_for_update(read=True)
    for endpoint in connection.execute(own).all():
        for event, data in events:
            if event in endpoint.events:
                store(connection, endpoint.id, event, {"study": study.design.slug} | data)


def store(connection: Connection, endpoint_id: int, event: str, data: dict[str, Any]) -> None:
    now, message = time.time(), f"msg_{secrets.token_hex(16)}"
    timestamp = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    body = json.dumps({"type": event, "timestamp": timestamp, "data": data}, separators=(",", ":"))
    row = {"endpoint_id": endpoint_id, "message": message, "event": event, "body": body}
    row |= {"state": "waiting", "attempts": [], "created_at": now, "next_at": now}
    connection.execute(insert(deliveries), row)
    schedule(connection, message)


def schedule(connection: Connection, message: str, delay_s: float = 0) -> None:
    enqueue(connection, "deliver webhook", {"message": message}, delay_s=delay_s)


def _finished(judged: Sequence[Judged]) -> list[Event]:
    return [
        (
            "round.finished",
            {"source": round_.source, "rater": verdict["rater"], "round": round_.number}
            | {"kept": verdict["excluded_by"] is None, "excluded_by": verdict["excluded_by"]},
        )
        for round_, verdict in judged
        if round_.kept is None
    ]


def _excluded(judged: Sequence[Judged]) -> list[Event]:
    by_rater: dict[str, dict[str, Any]] = {}
    for round_, verdict in judged:
        if verdict["excluded_by"] and round_.kept is not False:
            data = {name: verdict[name] for name in ("rater", "excluded_by", "whole_person")}
            data |= {"source": round_.source, "rounds": []}
            by_rater.setdefault(verdict["rater"], data)["rounds"].append(round_.number)
    return [("rater.excluded", data) for data in by_rater.values()]


def _reached(
    connection: Connection, study: "Blueprint", kept_changes: Mapping[tuple[str, int], int]
) -> list[Event]:
    events: list[Event] = []
    for source in sorted({source for (source, _), change in kept_changes.items() if change > 0}):
        target = study.source(source).ratings_per_stimulus
        own = select(places.c.unit, places.c.kept).filter_by(study_id=study.id, source=source)
        if connection.execute(own.where(places.c.kept < target).limit(1)).first():
            continue
        # A late round that adds to a full quota is no news.
        if any(
            kept - kept_changes.get((source, unit), 0) < target
            for unit, kept in connection.execute(own).all()
        ):
            events.append(("quota.reached", {"source": source, "ratings_per_stimulus": target}))
    return events
