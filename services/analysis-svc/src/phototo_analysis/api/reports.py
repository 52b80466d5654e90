"""The report, and its figures and tables as files."""

from collections.abc import Mapping
from typing import Literal, TypeVar

from fastapi import APIRouter, Depends, Response
from fastapi.responses import HTMLResponse

from phototo_analysis.analysis import Analysis
from phototo_analysis.api.dependencies import Chosen, ChosenDataset
from phototo_analysis.report import rendering
from phototo_analysis.report.build import build_report
from phototo_analysis.report.downloads import TABLES
from phototo_analysis.report.drawing import FigureFormat
from phototo_analysis.report.model import Report
from phototo_common.errors import NotFound
from phototo_common.tables import MEDIA_TYPES, write_table
from phototo_common.web.access import reader
from phototo_common.web.files import attachment

router = APIRouter(prefix="/datasets/{id}", tags=["reports"], dependencies=[Depends(reader)])
Part = TypeVar("Part")
FIGURE_TYPES = {"svg": "image/svg+xml", "png": "image/png"}


def _files(media_types: list[str]) -> dict[int | str, dict[str, object]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


@router.get("/report", response_model=Report)
def get_report(chosen: ChosenDataset) -> Response:
    """The verdict, and every section that the data support."""
    return Response(_report_json(chosen), media_type="application/json")


@router.get("/report.html", response_class=HTMLResponse)
def get_report_page(chosen: ChosenDataset) -> Response:
    """One self-contained file."""
    return HTMLResponse(
        chosen.cached("report.html", lambda _: rendering.report_html(_report(chosen)).encode())
    )


@router.get(
    "/figures/{figure}.{format}",
    response_class=Response,
    responses=_files([*FIGURE_TYPES.values()]),
)
def download_figure(chosen: ChosenDataset, figure: str, format: FigureFormat) -> Response:
    """A figure of the report, by its id."""
    report = _report(chosen)
    found = _part(rendering.figures_of(report), figure)
    data = chosen.cached(
        f"figures/{figure}.{format}",
        lambda _: rendering.figure_file(found, format, report.simulated),
    )
    return Response(data, headers=attachment(f"{figure}.{format}"), media_type=FIGURE_TYPES[format])


@router.get(
    "/tables/{table}.{format}", response_class=Response, responses=_files([*MEDIA_TYPES.values()])
)
def download_table(
    chosen: ChosenDataset, table: str, format: Literal["csv", "xlsx", "parquet"]
) -> Response:
    """`stimuli`, `raters`, `ratings`, `codebook`, or a table of the report by its id."""
    if table in TABLES:
        frame = TABLES[table](chosen.analysis())
    else:
        report = _report(chosen)
        frame = rendering.table_frame(
            _part(rendering.tables_of(report), table, *TABLES), report.simulated
        )
    return Response(
        write_table(frame, format),
        headers=attachment(f"{table}.{format}"),
        media_type=MEDIA_TYPES[format],
    )


def _report_json(chosen: Chosen) -> bytes:
    def compute(analysis: Analysis) -> bytes:
        name = chosen.store.manifest(chosen.id).files.name
        return build_report(analysis, name or "Ratings").model_dump_json().encode()

    return chosen.cached("report", compute)


def _report(chosen: Chosen) -> Report:
    return Report.model_validate_json(_report_json(chosen))


def _part(parts: Mapping[str, Part], id: str, *others: str) -> Part:
    if id not in parts:
        raise NotFound(
            f"The report has no “{id}”. It has: {', '.join([*others, *parts]) or 'none'}."
        )
    return parts[id]
