"""The imaging service."""

from typing import Any

from fastapi import FastAPI

from phototo_common.jobs import routes as jobs
from phototo_common.jobs.kind import JobKind
from phototo_common.jobs.runner import JobRunner
from phototo_common.jobs.store import JobStore
from phototo_common.settings import Settings
from phototo_common.web.service import create_service
from phototo_imaging.api import (
    appeal,
    burst,
    features,
    filters,
    gaze,
    gaze_recordings,
    photos,
    saliency,
    stimuli,
)

ROUTERS = [
    filters.router,
    features.router,
    photos.router,
    stimuli.router,
    saliency.router,
    gaze_recordings.router,
    gaze.router,
    appeal.router,
    burst.router,
    jobs.router,
]
JOB_KINDS: list[JobKind[Any]] = [
    gaze.INDICATORS,
    gaze.SCORES,
    gaze.SHOTS,
    appeal.FIT,
    appeal.PREDICTIONS,
    burst.RANKING,
]


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    app = create_service("imaging", settings, ROUTERS, jobs.running_jobs)
    store = JobStore(app.state.blobs, "imaging")
    app.state.jobs = JobRunner(store, JOB_KINDS, settings.job_lease_s)
    return app
