"""An S3 server on loopback."""

import logging
import threading

import httpx
from moto.s3.responses import S3Response
from moto.server import ThreadedMotoServer

from tests.support import free_port

logging.getLogger("werkzeug").setLevel(logging.WARNING)

_one_write = threading.Lock()
_put_object = S3Response.put_object


def _put_atomically(response):
    """S3 checks a write's condition and makes the write as one step, and moto as two."""
    with _one_write:
        return _put_object(response)


S3Response.put_object = _put_atomically


def s3_variables(port, prefix="test"):
    """With explicit keys, or the client would ask a cloud's metadata address for some."""
    return {
        "PHOTOTO_BLOB_URL": f"s3://phototo/{prefix}",
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
        "AWS_ALLOW_HTTP": "true",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_REGION": "us-east-1",
        "NO_PROXY": "127.0.0.1",
    }


class Bucket:
    def __init__(self):
        self.port = free_port()
        self.env = s3_variables(self.port, prefix=f"port-{self.port}")

    def __enter__(self):
        self.start()
        httpx.put(f"http://127.0.0.1:{self.port}/phototo", trust_env=False).raise_for_status()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Also after `stop`, with all that it held."""
        self._server = ThreadedMotoServer("127.0.0.1", self.port, verbose=False)
        self._server.start()

    def stop(self):
        self._server.stop()
