from anyio import to_thread
from fastapi import APIRouter, Response

from phototo_common.web.access import Reader
from phototo_common.web.files import RAW_BODY, Upload, attachment
from phototo_rating.context import Context, Ctx
from phototo_rating.models import Slug
from phototo_rating.studies import checks, queries, study_file
from phototo_rating.studies.design import Design
from phototo_rating.studies.photo_notes import read_notes, write_notes
from phototo_rating.studies.schemas import (
    STUDY_BYTES,
    Material,
    Outline,
    PhotoNote,
    StimulusListed,
    Study,
    StudyCheck,
    StudySummary,
)

router = APIRouter(tags=["studies"])


@router.post("/study-files", openapi_extra=RAW_BODY, max_body_size=STUDY_BYTES)
def read_study_file(_: Reader, file: Upload) -> Design:
    """A study file's design, with secrets masked. `/study-files/whole` gives its notes too."""
    return study_file.read_design(file)


@router.post("/photo-notes", openapi_extra=RAW_BODY, max_body_size=STUDY_BYTES)
def read_photo_notes(_: Reader, file: Upload) -> list[PhotoNote]:
    """A photos.csv as notes. Nothing is stored."""
    return read_notes(file)


@router.post("/study-checks", max_body_size=STUDY_BYTES)
async def check_study(_: Reader, context: Ctx, study: StudyCheck) -> Outline:
    """Checks a study before its photos are uploaded."""
    outline = await to_thread.run_sync(checks.outline, study)
    await checks.check_with_services(context, study.design)
    return outline


@router.get("/studies")
async def list_studies(_: Reader, context: Ctx) -> list[StudySummary]:
    return await context.db.read(queries.summaries)


@router.get("/studies/{slug}")
async def get_study(_: Reader, context: Ctx, reply: Response, slug: Slug) -> Study:
    return await tagged_study(context, slug, reply)


@router.get("/studies/{slug}/material")
async def get_material(_: Reader, context: Ctx, reply: Response, slug: Slug) -> Material:
    material = await context.db.read(queries.material_of, slug)
    reply.headers["ETag"] = f'"{material.revision}"'
    return material


@router.get("/studies/{slug}/stimuli")
async def list_stimuli(_: Reader, context: Ctx, slug: Slug) -> list[StimulusListed]:
    return await context.db.read(queries.listed_stimuli, slug)


@router.get("/studies/{slug}/study.yaml", response_class=Response)
async def download_study_file(_: Reader, context: Ctx, slug: Slug) -> Response:
    study = await context.db.read(queries.stored, slug)
    text = await to_thread.run_sync(study_file.to_yaml, study.design, study.notes)
    return Response(text, media_type="application/yaml", headers=attachment(f"{slug}.yaml"))


@router.get("/studies/{slug}/photos.csv", response_class=Response)
async def download_photo_notes(_: Reader, context: Ctx, slug: Slug) -> Response:
    notes = (await context.db.read(queries.material_of, slug)).notes
    return Response(
        await to_thread.run_sync(write_notes, notes), 200, attachment("photos.csv"), "text/csv"
    )


async def tagged_study(context: Context, slug: str, reply: Response) -> Study:
    study = await context.db.read(queries.study, slug, context.settings)
    reply.headers["ETag"] = f'"{study.revision}"'
    return study
