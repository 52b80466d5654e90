"""Work on a whole study at once, apart from the loop that serves players.

A thread would not do for a large study. Parsing it, collecting among its millions of objects and
freeing them would each stop every other thread, for up to a second.
"""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar, TypeVarTuple

from anyio import to_process, to_thread
from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, PlainValidator, ValidationError
from pydantic_core import to_json

from phototo_common.errors import BadInput

LONG_BYTES = 100_000  # Below it, a thread is done before a process has started.

T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)
Rest = TypeVarTuple("Rest")


async def apart(work: Callable[[bytes, *Rest], T], given: bytes, *rest: *Rest) -> T:
    """`work` is a module's own function. What goes in and comes out should be few objects."""
    if len(given) > LONG_BYTES:
        return await to_process.run_sync(work, given, *rest)
    return await to_thread.run_sync(work, given, *rest)


async def reply_apart(work: Callable[[bytes], object], given: bytes) -> Response:
    """Its route names the `response_model`."""
    return json_reply(await apart(_as_json, given, work))


def json_reply(content: bytes | str, headers: dict[str, str] | None = None) -> Response:
    return Response(content, 200, headers, "application/json")


def json_list(items: Iterable[BaseModel]) -> bytes:
    """An item at a time, so that none is kept and other threads get their turns."""
    return b"[" + b",".join([to_json(item) for item in items]) + b"]"


def unparsed(model: type[BaseModel]) -> PlainValidator:
    """Annotates a body of `bytes` that OpenAPI shows as this model. It takes an `ApartRoute`."""
    return PlainValidator(bytes, json_schema_input_type=model)


def parsed(body: bytes, model: type[Model]) -> Model:
    try:
        return model.model_validate_json(body)
    except ValidationError as error:
        given = None
        with suppress(ValueError, RecursionError):
            given = json.loads(body)
        raise BadInput.from_pydantic(error.errors(), given) from None


class ApartRoute(APIRoute):
    """Leaves a body that is declared as `bytes` as it came, though it is JSON."""

    def get_route_handler(self) -> Callable[[Request], Any]:
        handle = super().get_route_handler()

        async def handle_unparsed(request: Request) -> Response:
            return await handle(_Unparsed(request.scope, request.receive))

        is_bytes = self.body_field and self.body_field.field_info.annotation is bytes
        return handle_unparsed if is_bytes else handle


class _Unparsed(Request):
    async def json(self) -> bytes:
        return await self.body()


def _as_json(given: bytes, work: Callable[[bytes], object]) -> bytes:
    return to_json(work(given))
