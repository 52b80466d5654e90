"""Every failure as an RFC 9457 problem document."""

import errno
import json
import logging
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from phototo_common.errors import BadInput, FieldError, Problem, Unavailable
from phototo_common.plain_words import place_of, plainly

logger = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "5"},
    503: {"Retry-After": "2"},
}


class FieldProblem(BaseModel):
    field: str
    message: str
    code: str
    values: dict[str, Any]


class ProblemDocument(BaseModel):
    title: str
    status: int
    code: str
    detail: str
    errors: list[FieldProblem] = []


def problem_document(problem: Problem) -> ProblemDocument:
    return ProblemDocument(
        title=problem.title,
        status=problem.status,
        code=problem.code,
        detail=problem.detail,
        errors=[FieldProblem(**error._asdict()) for error in problem.errors],
    )


def problem_response(problem: Problem) -> Response:
    return document_response(problem_document(problem))


def document_response(document: ProblemDocument) -> Response:
    # In ASCII, since the text may quote input that is not valid Unicode.
    body = json.dumps(document.model_dump())
    return Response(body, document.status, HEADERS.get(document.status), MEDIA_TYPE)


def _kind_of_cause(error: BaseException) -> str:
    """Not its text, which may quote a person's data."""
    while error.__cause__:
        error = error.__cause__
    return str(getattr(error, "sqlite_errorname", type(error).__name__))


def _in_request(error: dict[str, Any], body: object) -> FieldError:
    part, *path = error["loc"]
    if error["type"] == "json_invalid":
        path = []  # It is the number of a character.
    place = place_of(error | {"loc": path}, body if part == "body" else None)
    return FieldError(place, *plainly(error))


def answer_errors_as_problems(app: FastAPI) -> None:
    @app.exception_handler(Problem)
    async def known(_: Request, problem: Problem) -> Response:
        if isinstance(problem, Unavailable) and problem.__cause__:
            logger.warning("%s (%s)", problem.detail, _kind_of_cause(problem))
        return problem_response(problem)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        return problem_response(
            BadInput.in_fields([_in_request(e, error.body) for e in error.errors()])
        )

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        status = HTTPStatus(error.status_code)
        if status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
            return Response(status_code=status)  # `Edge` words it, with the route's limit.
        document = ProblemDocument(
            title=status.phrase, status=status, code=status.name.lower(), detail=error.detail
        )
        return Response(document.model_dump_json(), status, error.headers, MEDIA_TYPE)

    @app.exception_handler(ClientDisconnect)
    async def gone(_: Request, __: ClientDisconnect) -> Response:
        return problem_response(BadInput("The body was cut short. Send it again."))

    @app.exception_handler(Exception)
    async def unexpected(_: Request, error: Exception) -> Response:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return problem_response(Unavailable("The server's disk is full. Try again later."))
        return problem_response(Problem("The server failed. Its log has the cause."))
