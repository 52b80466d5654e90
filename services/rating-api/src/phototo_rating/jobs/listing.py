"""A study's unfinished jobs, as a researcher reads them."""

from typing import Any, Literal

from pydantic import Field
from sqlalchemy import ColumnElement, Connection, ScalarSelect, select

from phototo_rating.jobs.outbox import Work
from phototo_rating.models import Reply
from phototo_rating.tables.jobs import jobs

LISTED = 200


class ListedJob(Reply):
    id: int
    kind: Work
    state: Literal["waiting", "running", "failed"]
    progress: float | None = Field(description="From 0 to 1, where the job can tell.")
    error: str | None = Field(description="Why its last attempt did not succeed.")


def of_study(connection: Connection, study_id: int) -> list[ListedJob]:
    own = select(*jobs.c["id", "kind", "state", "progress", "error"]).filter_by(study_id=study_id)
    troubled_first = own.order_by(jobs.c.error.is_(None), jobs.c.id).limit(LISTED)
    return [
        ListedJob(**row._asdict() | {"error": row.error and row.error["detail"]})
        for row in connection.execute(troubled_first)
    ]


def failure_of(kind: Work, study_id: ColumnElement[int] | int) -> ScalarSelect[Any]:
    """The error with which that job has failed for good, or null."""
    failed = select(jobs.c.error).filter_by(kind=kind.value, state="failed", study_id=study_id)
    return failed.limit(1).scalar_subquery()
