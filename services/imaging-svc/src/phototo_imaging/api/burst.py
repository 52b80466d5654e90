"""The best shot of a burst."""

from fastapi import APIRouter
from pydantic import BaseModel

from phototo_common.blobs import Blobs
from phototo_common.jobs.kind import JobKind
from phototo_common.jobs.routes import OR_A_JOB, LongWork
from phototo_common.web.access import Reader
from phototo_imaging.api.albums import StoredPhotos, album_of
from phototo_imaging.api.shared import TAKE_TURNS
from phototo_imaging.burst.ranking import RankedShot, rank_burst

router = APIRouter(tags=["triage"], dependencies=[TAKE_TURNS])


class Burst(BaseModel):
    photos: StoredPhotos


def _ranking(body: Burst, blobs: Blobs) -> list[RankedShot]:
    return rank_burst(album_of(body.photos, blobs))


RANKING = JobKind("burst", Burst, _ranking)


@router.post("/triage", response_model=list[RankedShot], responses=OR_A_JOB)
def triage_burst(_: Reader, body: Burst, work: LongWork) -> object:
    """Best first, with reasons."""
    return work.answer(RANKING, body)
