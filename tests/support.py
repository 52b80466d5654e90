import os
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ADMIN_TOKEN = "test-admin-token"
PHOTOTO = Path(sys.executable).with_name("phototo")

_claims = []


def bearer(token=ADMIN_TOKEN):
    return {"Authorization": f"Bearer {token}"}


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    """A port that stays free, also while its server restarts.

    It lies below those that the system hands out. Holding its UDP twin keeps other test runs off.
    """
    for port in range(20_000, 32_000):
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise OSError("No port is free.")


@cache
def _unlistening_socket():
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held


def refusing_url():
    """A port that this process holds and never listens on."""
    return f"http://127.0.0.1:{_unlistening_socket().getsockname()[1]}"


def eventually(condition, seconds=60):
    """Waits for background work, and returns the condition's first true value."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "the condition never held"
        time.sleep(min(0.01 + waited / 5, 0.2))
    return value


def run_phototo(*arguments, env=None, cwd=None, check=True):
    """Runs the installed command, as a user would."""
    command = [PHOTOTO, *map(str, arguments)]
    result = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | (env or {})
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert not check or result.returncode == 0, result.stderr
    return result
