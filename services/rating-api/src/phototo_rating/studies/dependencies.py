"""The study that a researcher's route is about."""

from typing import Annotated

from fastapi import Depends, Path

from phototo_common.web.access import Reader, Researcher
from phototo_rating.context import Ctx
from phototo_rating.models import Slug
from phototo_rating.studies import blueprint
from phototo_rating.studies.blueprint import Blueprint


async def _to_read(_: Reader, context: Ctx, slug: Slug) -> Blueprint:
    return await context.db.read(blueprint.by_slug, slug)


async def _to_change(_: Researcher, context: Ctx, slug: Slug) -> Blueprint:
    return await context.db.read(blueprint.by_slug, slug)


ReadStudy = Annotated[Blueprint, Depends(_to_read)]
OwnStudy = Annotated[Blueprint, Depends(_to_change)]
PathId = Annotated[int, Path(ge=1, lt=2**31)]
