"""Store photos and units, and give jobs a state

What format 1 worked out from a design on each reading is worked out here for the last time. So
this module imports nothing of Phototo's, whose rules may change.
"""

import json
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from itertools import combinations, islice
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

Fields = dict[str, Any]


def upgrade() -> None:
    _add_tables()
    studies = _table("studies")
    for study_id in _all(sa.select(studies.c.id)):
        [study] = _all(sa.select(studies).filter_by(id=study_id["id"]))
        _convert_study(study)
    _convert_places()
    _convert_snapshots()
    _convert_jobs()
    _drop_columns()


def _owner(table: str, column: str = "study_id", of: str = "studies") -> list[Any]:
    reference = sa.ForeignKeyConstraint(
        [column], [f"{of}.id"], name=op.f(f"{table}_{column}_fk"), ondelete="CASCADE"
    )
    return [sa.Column(column, sa.Integer(), nullable=False), reference]


def _create(name: str, key: Sequence[str], *parts: Any) -> None:
    counted = list(key) == ["id"]
    own_id = [sa.Column("id", sa.Integer(), nullable=False)] if counted else []
    primary = sa.PrimaryKeyConstraint(*key, name=op.f(f"{name}_pk"))
    op.create_table(name, *own_id, *parts, primary, sqlite_autoincrement=counted)


def _index(table: str, *columns: str) -> None:
    op.create_index(op.f(f"{table}_{'_'.join(columns)}_ix"), table, list(columns))


def _required(name: str, kind: Any, default: str | None = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _add_tables() -> None:
    _create("materials", ["study_id"], *_owner("materials"), _required("packed", sa.LargeBinary()))
    _create(
        "photos",
        ["id"],
        *_owner("photos"),
        _required("name", sa.Text()),
        sa.Column("category", sa.Text()),
        sa.Column("question", sa.JSON(none_as_null=True)),
        _required("attributes", sa.JSON()),
    )
    _index("photos", "study_id")
    _create(
        "units",
        ["study_id", "number"],
        *_owner("units"),
        _required("number", sa.Integer()),
        _required("block", sa.Integer()),
        sa.Column("role", sa.Text()),
        _required("stimuli", sa.JSON()),
        _required("scales", sa.JSON()),
    )
    _create(
        "quotas",
        ["study_id", "source"],
        *_owner("quotas"),
        _required("source", sa.Text()),
        _required("target", sa.Integer()),
        _required("unset", sa.Integer()),
        _required("wanted", sa.BigInteger()),
        _required("met", sa.BigInteger()),
    )
    _create(
        "erasures",
        ["id"],
        _required("study_id", sa.Integer()),
        _required("dataset", sa.Text()),
        sa.Column("rater", sa.Text()),
    )
    for table, column in [
        ("studies", sa.Column("unit_count", sa.Integer())),
        ("studies", _required("blocks", sa.JSON(), "[]")),
        ("studies", _required("cautions", sa.JSON(), "[]")),
        ("stimuli", sa.Column("photo_id", sa.Integer())),
        ("stimuli", sa.Column("size", sa.Integer())),
        ("stimuli", sa.Column("digest", sa.Text())),
        ("places", _required("target", sa.Integer(), "0")),
        ("snapshots", _required("changes", sa.Integer(), "0")),
        ("snapshots", sa.Column("asked", sa.Integer())),
        ("snapshots", sa.Column("pushed", sa.Integer())),
        ("webhook_endpoints", _required("rests_since", sa.Double(), "0")),
        ("jobs", sa.Column("study_id", sa.Integer())),
        ("jobs", _required("state", sa.Text(), "waiting")),
        ("jobs", _required("set_at", sa.Double(), "0")),
        ("jobs", sa.Column("lease", sa.Text())),
        ("jobs", _required("faults", sa.Integer(), "0")),
        ("jobs", sa.Column("progress", sa.Double())),
        ("jobs", sa.Column("error", sa.JSON(none_as_null=True))),
    ]:
        op.add_column(table, column)


def _drop_columns() -> None:
    # In place: SQLite would rebuild a table in a batch, and so delete all that refers to it.
    for column in ("photos", "notes", "problem"):
        op.drop_column("studies", column)
    op.drop_column("snapshots", "stale")
    op.drop_index(op.f("participants_screen_due_ix"), "participants")
    _index("participants", "study_id", "screen_due")
    op.drop_index(op.f("stimuli_study_id_ix"), "stimuli")
    op.drop_index(op.f("stimuli_upload_ix"), "stimuli")
    with op.batch_alter_table("stimuli", table_kwargs={"sqlite_autoincrement": True}) as stimuli:
        stimuli.drop_column("content")
        stimuli.alter_column("photo_id", nullable=False)
        stimuli.create_foreign_key(
            op.f("stimuli_photo_id_fk"), "photos", ["photo_id"], ["id"], ondelete="CASCADE"
        )
    _index("stimuli", "study_id", "number")
    _index("stimuli", "photo_id")
    with op.batch_alter_table("jobs", table_kwargs={"sqlite_autoincrement": True}) as jobs:
        jobs.alter_column("run_at", nullable=True)
    _index("jobs", "study_id")


def _convert_study(study: Fields) -> None:
    own, design, stimuli = {"study_id": study["id"]}, study["design"], _table("stimuli")
    material = json.dumps({"photos": study["photos"], "notes": study["notes"]})
    _insert("materials", [own | {"packed": zlib.compress(material.encode())}])

    by_photo: dict[str, list[int]] = {}
    listed = sa.select(stimuli.c.id, stimuli.c.content).filter_by(**own).order_by(stimuli.c.number)
    for stimulus in _all(listed):
        by_photo.setdefault(stimulus["content"], []).append(stimulus["id"])
    notes = {_loosely(note["file"]): note for note in study["notes"]}
    _insert("photos", (own | _photo(name, notes.get(_loosely(name), {})) for name in by_photo))
    photos = _table("photos")
    of_photo = [
        {"stimulus": stimulus, "photo_id": photo["id"]}
        for photo in _all(sa.select(photos.c.id, photos.c.name).filter_by(**own))
        for stimulus in by_photo[photo["name"]]
    ]
    op.get_bind().execute(stimuli.update().filter_by(id=sa.bindparam("stimulus")), of_photo)

    numbers = list(range(len(design["scales"])))
    groups = [numbers] if design["form"] == "lab" else [[number] for number in numbers]
    units = list(_units(design, groups, by_photo))
    _insert("units", (own | unit | {"number": number} for number, unit in enumerate(units)))
    middle = [
        _block("instructions", "trial", "question", "break")
        | {"scales": [design["scales"][number]["name"] for number in group], "shuffle": True}
        for group in groups
    ]
    blocks = [_block("consent", "verification"), *middle, _block("questionnaire")]
    count = sum(unit["role"] is None for unit in units)
    studies, places = _table("studies"), _table("places")
    op.execute(studies.update().filter_by(id=study["id"]).values(blocks=blocks, unit_count=count))

    for name, source in design["sources"].items():
        target, of_source = source["ratings_per_stimulus"], own | {"source": name}
        op.execute(places.update().filter_by(**of_source).values(target=target))
        met = sa.func.sum(sa.case((places.c.kept < target, places.c.kept), else_=target))
        [sums] = _all(sa.select(met.label("met")).filter_by(**of_source))
        quota = {"target": target, "unset": 0, "wanted": target * count, "met": sums["met"] or 0}
        _insert("quotas", [of_source | quota])


def _photo(name: str, note: Fields) -> Fields:
    return {"name": name, "attributes": {}} | {
        key: note.get(key) for key in ("category", "question")
    }


def _block(*steps: str) -> Fields:
    return {"steps": list(steps), "scales": [], "shuffle": False, "settings": {}}


def _units(
    design: Fields, groups: list[list[int]], by_photo: dict[str, list[int]]
) -> Iterator[Fields]:
    """In the order by which stored places and rounds refer to them. Block 0 is now the consent."""
    method = design["method"]
    by_name = {_loosely(name): stimuli for name, stimuli in by_photo.items()}
    own_training = [name for scale in design["scales"] for name in scale["training"]]
    set_aside = set(map(_loosely, [*design["training"], *own_training, *design["anchors"]]))

    def shown_together(stimuli: list[int]) -> list[list[int]]:
        size = {"single-stimulus": 1, "paired": 2}.get(method, len(stimuli))
        return [list(shown) for shown in combinations(stimuli, size)]

    def unit(block: int, shown: list[int], scales: list[int], role: str | None) -> Fields:
        asked = scales if method.endswith("-stimulus") else []
        return {"block": block, "role": role, "stimuli": shown, "scales": asked}

    for block, scales in enumerate(groups, 1):
        for name, stimuli in by_photo.items():
            if _loosely(name) not in set_aside:
                yield from (unit(block, shown, scales, None) for shown in shown_together(stimuli))
    for block, scales in enumerate(groups, 1):
        aside = [(name, scales, "training") for name in design["training"]]
        for scale in scales:
            aside += [(name, [scale], "training") for name in design["scales"][scale]["training"]]
        for name, asked, role in aside + [(name, scales, "anchor") for name in design["anchors"]]:
            yield unit(block, shown_together(by_name[_loosely(name)])[0], asked, role)


def _convert_places() -> None:
    op.drop_index(op.f("places_study_id_source_block_claimed_shuffle_ix"), "places")
    op.execute("UPDATE places SET block = block + 1, shuffle = target - claimed + shuffle")
    op.execute("ALTER TABLE places RENAME COLUMN shuffle TO priority")
    _index("places", "study_id", "source", "block", "priority")


def _convert_snapshots() -> None:
    snapshots = _table("snapshots")
    made = snapshots.c.made_at.is_not(None)
    # A live one may have been marked fresh by a refresh that was killed, so each is made again.
    # If that was its first, it has a dataset all the same, which `asked` lets erasures reach.
    op.execute(snapshots.update().where(snapshots.c.live).values(changes=1, asked=0))
    op.execute(snapshots.update().where(snapshots.c.live, made).values(pushed=0))
    op.execute(snapshots.update().where(~snapshots.c.live, made).values(pushed=-1))
    for unmade in _all(sa.select(snapshots).where(~snapshots.c.live, ~made)):
        _erase(unmade["study_id"], unmade["dataset"], None)
    op.execute(snapshots.delete().where(~snapshots.c.live, ~made))


def _convert_jobs() -> None:
    jobs, snapshots, studies = _table("jobs"), _table("snapshots"), _table("studies")
    orders, endpoints = _table("orders"), _table("webhook_endpoints")
    deliveries = _table("webhook_deliveries")
    old = _all(sa.select(jobs).order_by(jobs.c.run_at))
    op.execute(jobs.delete())
    new: list[tuple[str, int | None, Fields, float]] = []
    for job in old:
        kind, payload = job["kind"], job["payload"]
        study_id = payload.pop("study", None)
        if kind == "erase rater":
            for snapshot in _all(sa.select(snapshots).filter_by(study_id=study_id)):
                _erase(study_id, snapshot["dataset"], payload["rater"])
        elif kind == "discard dataset":
            _erase(0, payload["dataset"], None)  # Its study is not known any more.
        else:
            if kind == "send order":
                study_id = _one(sa.select(orders.c.study_id).filter_by(id=payload["order"]))
            elif kind == "deliver webhook":
                own = deliveries.c.message == payload["message"]
                of_endpoint = sa.select(deliveries.c.endpoint_id).where(own).scalar_subquery()
                study_id = _one(sa.select(endpoints.c.study_id).filter_by(id=of_endpoint))
            new.append((kind, study_id, payload, job["run_at"]))
    for study in _all(sa.select(studies.c.id).where(~studies.c.ready)):
        new.append(("prepare", study["id"], {}, 0))
    for erasure in _all(sa.select(_table("erasures").c.study_id).distinct()):
        new.append(("update datasets", erasure["study_id"], {}, 0))
    rows: dict[str, Fields] = {}
    for kind, study_id, payload, run_at in new:
        key = sha256(json.dumps([kind, study_id, payload], sort_keys=True).encode()).hexdigest()
        job = {"kind": kind, "study_id": study_id, "payload": payload, "run_at": run_at}
        rows.setdefault(key, job | {"key": key})
    _insert("jobs", rows.values())


def _erase(study_id: int, dataset: str, rater: str | None) -> None:
    _insert("erasures", [{"study_id": study_id, "dataset": dataset, "rater": rater}])


def _loosely(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").strip("/").casefold()


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind(), resolve_fks=False)


def _all(query: sa.Select[*tuple[Any, ...]]) -> list[Fields]:
    return [dict(row) for row in op.get_bind().execute(query).mappings()]


def _one(query: sa.Select[*tuple[Any, ...]]) -> Any:
    return op.get_bind().scalar(query)


def _insert(name: str, rows: Iterable[Fields]) -> None:
    table, remaining = _table(name), iter(rows)
    while part := list(islice(remaining, 5000)):
        op.get_bind().execute(table.insert(), part)
