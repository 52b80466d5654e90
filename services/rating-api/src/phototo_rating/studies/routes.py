from typing import Annotated, Literal

from anyio import to_thread
from fastapi import APIRouter, Body, Response

from phototo_common.web.access import Reader, Researcher
from phototo_common.web.files import RAW_BODY, Upload, attachment
from phototo_rating.context import Ctx
from phototo_rating.lifecycle import drafting, images
from phototo_rating.lifecycle import states as lifecycle
from phototo_rating.models import Slug
from phototo_rating.sources import AnySource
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
    StudyCopy,
    StudyCreate,
    StudySummary,
    UploadId,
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


@router.post("/uploads/discard", status_code=204, max_body_size=STUDY_BYTES)
async def discard_uploads(_: Researcher, context: Ctx, uploads: list[UploadId]) -> None:
    """Removes those of these uploads that no study uses."""
    await images.discard_uploads(context, uploads)


@router.get("/studies")
async def list_studies(_: Reader, context: Ctx) -> list[StudySummary]:
    return await context.db.read(queries.summaries)


@router.post("/studies", status_code=201, max_body_size=STUDY_BYTES)
async def create_study(_: Researcher, context: Ctx, study: StudyCreate) -> Study:
    """Stores a draft. Its stimuli are made in the background, until `ready` or `problem`."""
    await drafting.create(context, study)
    return await context.db.read(queries.study, study.design.slug, context.settings)


@router.get("/studies/{slug}")
async def get_study(_: Reader, context: Ctx, slug: Slug) -> Study:
    return await context.db.read(queries.study, slug, context.settings)


@router.put("/studies/{slug}", max_body_size=STUDY_BYTES)
async def edit_study(_: Researcher, context: Ctx, slug: Slug, study: StudyCreate) -> Study:
    """Replaces a draft, and discards its test sessions. A masked secret stays as it was."""
    await drafting.edit(context, slug, study)
    return await context.db.read(queries.study, study.design.slug, context.settings)


@router.delete("/studies/{slug}", status_code=204)
async def delete_study(
    _: Researcher, context: Ctx, slug: Slug, abandon_debts: bool = False
) -> None:
    """Erases the study with its images, answers, ledger and datasets. 409 while anyone is owed."""
    await context.db.write(lifecycle.remove, slug, abandon_debts)


@router.put("/studies/{slug}/state")
async def set_study_state(
    _: Researcher,
    context: Ctx,
    slug: Slug,
    state: Annotated[Literal["open", "paused", "closed"], Body(embed=True)],
) -> Study:
    """Opening a draft freezes it and discards its test sessions."""
    await context.db.write(lifecycle.set_state, slug, state)
    return await context.db.read(queries.study, slug, context.settings)


@router.delete("/studies/{slug}/sessions", status_code=204)
async def discard_test_sessions(_: Researcher, context: Ctx, slug: Slug) -> None:
    await context.db.write(lifecycle.clear_draft, slug)


@router.post("/studies/{slug}/copies", status_code=201)
async def copy_study(_: Researcher, context: Ctx, slug: Slug, copy: StudyCopy) -> Study:
    await drafting.copy(context, slug, copy.slug)
    return await context.db.read(queries.study, copy.slug, context.settings)


@router.put("/studies/{slug}/sources/{name}")
async def put_source(
    _: Researcher, context: Ctx, slug: Slug, name: Slug, source: Annotated[AnySource, Body()]
) -> Study:
    """Adds or changes a source, in any state."""
    await drafting.put_source(context, slug, name, source)
    return await context.db.read(queries.study, slug, context.settings)


@router.get("/studies/{slug}/material")
async def get_material(_: Reader, context: Ctx, slug: Slug) -> Material:
    study = await context.db.read(queries.stored, slug)
    return Material(photos=study.photos, notes=study.notes)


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
    study = await context.db.read(queries.stored, slug)
    return Response(write_notes(study.notes), 200, attachment("photos.csv"), "text/csv")
