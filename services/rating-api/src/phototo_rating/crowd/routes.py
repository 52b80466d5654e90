from fastapi import APIRouter

from phototo_common.web.access import Reader, Researcher
from phototo_rating.context import Ctx
from phototo_rating.crowd import background
from phototo_rating.crowd.schemas import Crowd, Simulation
from phototo_rating.models import Slug
from phototo_rating.studies import blueprint, queries

router = APIRouter(tags=["studies"])


@router.post("/studies/{slug}/simulation", status_code=202)
async def start_simulation(_: Researcher, context: Ctx, slug: Slug, crowd: Crowd) -> Simulation:
    """Adds a simulated crowd to a draft's test sessions."""
    study = await context.db.read(blueprint.by_slug, slug)
    started = await context.db.write(background.start, study, crowd)
    context.jobs_due.set()
    return started


@router.get("/studies/{slug}/simulation")
async def get_simulation(_: Reader, context: Ctx, slug: Slug) -> Simulation | None:
    return await context.db.read(background.latest, await context.db.read(queries.study_id, slug))
