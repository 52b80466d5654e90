"""Files as raw request bodies, and as downloads."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Request

from phototo_common.errors import BadInput

# A route's `openapi_extra` when it takes an `Upload`.
RAW_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}


async def _upload(request: Request) -> bytes:
    if body := await request.body():
        return body
    raise BadInput("The file is empty.", code="empty_file")


Upload = Annotated[bytes, Depends(_upload)]


def attachment(filename: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(filename, safe='')}"}
