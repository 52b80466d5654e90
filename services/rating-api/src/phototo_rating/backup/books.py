"""The live ledger and orders, carried into a restored database so that nobody is paid twice.

A recruiter's own record would not do: it shows a bonus late, and a payment by hand not at all.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Select, delete, insert, select, update

from phototo_common.errors import Conflict
from phototo_rating.payments.accounts import UNDER_WAY
from phototo_rating.tables.payments import ledger, order_lines, orders
from phototo_rating.tables.studies import studies

Fields = dict[str, Any]


@dataclass
class Order:
    fields: Fields
    lines: list[Fields]

    @property
    def progress(self) -> tuple[int, int]:
        states = [line["state"] for line in self.lines]
        return states.count("done"), -sum(state in UNDER_WAY for state in states)


@dataclass
class Books:
    """By keys that mean the same in every copy of a database, as its ids may not."""

    slugs: dict[int, str]  # Of the studies that have been opened. A draft pays nobody.
    entries: dict[tuple[int, str, str], Fields]
    orders: dict[tuple[int, float], Order]


def read(connection: Connection) -> Books:
    def rows(query: Select[*tuple[Any, ...]]) -> list[Fields]:
        return [dict(row) for row in connection.execute(query).mappings()]

    opened = studies.c.state.not_in(["draft", "deleted"])
    lines = defaultdict(list)
    for line in rows(select(order_lines).order_by(order_lines.c.id)):
        lines[line["order_id"]].append(line)
    confirmed = select(orders).where(orders.c.confirmed_at.is_not(None)).order_by(orders.c.id)
    entries = rows(select(ledger).join(studies).where(opened).order_by(ledger.c.id))
    return Books(
        dict(connection.execute(select(*studies.c["id", "slug"]).where(opened)).all()),
        {(entry["study_id"], entry["identity"], entry["task"]): entry for entry in entries},
        {(o["study_id"], o["quoted_at"]): Order(o, lines[o["id"]]) for o in rows(confirmed)},
    )


def carry_over(connection: Connection, live: Books) -> None:
    """Only ever moves forward, so a live copy that is out of date does no harm."""
    own = read(connection)
    ordered = {line["entry_id"] for order in live.orders.values() for line in order.lines}
    own_ids = {}
    for key, entry in live.entries.items():
        if entry["finished_at"] or entry["decision"] or entry["bonus"] or entry["id"] in ordered:
            _require_opened(entry["study_id"], own, live)
            own_ids[entry["id"]] = _carry_entry(connection, entry, own.entries.get(key))
    for placed, order in live.orders.items():
        _require_opened(order.fields["study_id"], own, live)
        earlier = own.orders.get(placed)
        if earlier is None or order.progress > earlier.progress:
            _carry_order(connection, order, earlier, own_ids)


def _require_opened(study_id: int, own: Books, live: Books) -> None:
    if study_id not in own.slugs:
        raise Conflict(
            f"The study `{live.slugs[study_id]}` was opened after this backup, and its ledger "
            "would be lost. Take a later backup, or export that ledger and delete the study first. "
            "Nothing was changed."
        )


def _carry_entry(connection: Connection, live: Fields, own: Fields | None) -> int:
    if own is None:  # Their answers are lost, but they are paid, and cannot take the task again.
        row = _without_id(live) | {"round_id": None}
        return int(connection.execute(insert(ledger).returning(ledger.c.id), row).scalar_one())
    later = []
    if live["finished_at"] and not own["finished_at"]:
        later += ["finished_at", "code"]
    if live["decision"] not in (None, own["decision"]) and own["decision"] != "approved":
        later += ["decision", "decided_at", "pay"]
    if live["bonus"] > own["bonus"]:
        later += ["bonus", "bonus_fees"]
    if live["withdrawn"] and own["round_id"] is None:  # With a round, its tombstone sees to this.
        later += ["withdrawn", "person", "reference", "details", "redirect"]
    if later:
        changes = {name: live[name] for name in later}
        connection.execute(update(ledger).filter_by(id=own["id"]), changes)
    return int(own["id"])


def _carry_order(
    connection: Connection, live: Order, own: Order | None, entry_ids: dict[int, int]
) -> None:
    row = _without_id(live.fields)
    if own:
        row["id"] = own.fields["id"]
        connection.execute(delete(orders).filter_by(id=row["id"]))
    order_id = connection.execute(insert(orders).returning(orders.c.id), row).scalar_one()
    lines = [
        _without_id(line) | {"order_id": order_id, "entry_id": entry_ids.get(line["entry_id"])}
        for line in live.lines
    ]
    if lines:
        connection.execute(insert(order_lines), lines)


def _without_id(row: Fields) -> Fields:
    return {name: value for name, value in row.items() if name != "id"}
