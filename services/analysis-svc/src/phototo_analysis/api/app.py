import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from phototo_analysis.api import datasets, planning, reports, results, screening, triage
from phototo_analysis.store.views import Store
from phototo_common.settings import Settings
from phototo_common.web.service import create_service

logger = logging.getLogger(__name__)

TIDY_EVERY_S = 600
ROUTERS = [
    screening.router,
    datasets.router,
    results.router,
    results.for_players,
    reports.router,
    planning.router,
    triage.router,
]


def create_app(settings: Settings | None = None) -> FastAPI:
    app = create_service("analysis", settings or Settings(), ROUTERS, _lifespan)
    app.state.datasets = Store(app.state.blobs)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    tidying = asyncio.create_task(_keep_tidy(app.state.datasets))
    yield
    tidying.cancel()


async def _keep_tidy(store: Store) -> None:
    """Every replica does, and any number may at once."""
    while True:
        try:
            await asyncio.to_thread(store.catalogue.tidy)
        except Exception:
            logger.exception("Old versions of datasets could not be deleted.")
        await asyncio.sleep(TIDY_EVERY_S)
