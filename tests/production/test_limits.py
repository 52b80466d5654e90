"""Past a stated limit, a request is refused by a server whose memory is capped."""

import asyncio
import io
import resource
import socket
import struct
import zipfile
import zlib
from collections import Counter

import httpx
import polars as pl
import psutil
import pytest

from phototo_common.tables.limits import MAX_ROWS, MAX_UNZIPPED_BYTES
from phototo_rating.api.operation import JOINING, PLAYING
from tests.player import Player
from tests.production.routes import operations
from tests.server import Server, ok, volunteers
from tests.support import ADMIN_TOKEN, bearer

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit"),
]

HEADROOM = 300_000_000


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("limits"), env={"PHOTOTO_RATE_LIMIT": "on"}) as running:
        yield running


@pytest.fixture
def capped(server):
    """Lets no process grow by more than the headroom, and checks that none has died."""
    server.api.post("/analysis/datasets", content="rater,stimulus,score\na,b,1\nc,b,2")
    ok(server.api.get("/imaging/filters"))
    main = psutil.Process(server.process.pid)
    processes, unlimited = [main, *main.children()], resource.RLIM_INFINITY
    for each in processes:
        each.rlimit(resource.RLIMIT_DATA, (each.memory_info().data + HEADROOM, unlimited))
    yield server
    now = [main, *main.children()]  # A worker that was started meanwhile inherited the cap.
    for each in now:
        each.rlimit(resource.RLIMIT_DATA, (unlimited, unlimited))
    assert set(now) >= set(processes)


def status_before_the_body(server, route, length, token=None):
    """Announces a body and sends none, so only a refusal that does not read it can come."""
    authorization = f"Authorization: Bearer {token}\r\n" if token else ""
    head = f"{route} HTTP/1.1\r\nHost: test\r\n{authorization}Content-Length: {length}\r\n\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(head.encode())
        return int(connection.recv(100).split()[1])


@pytest.mark.parametrize("token", [None, "made-up"])
def test_a_strangers_large_body_is_never_read(capped, token):
    taking = [route for route, about in operations(capped).items() if "requestBody" in about]

    statuses = {route: status_before_the_body(capped, route, 2_000_000, token) for route in taking}

    assert set(statuses.values()) == {401, 413}, statuses


def test_every_route_has_a_limit_on_its_body(capped):
    taking = [route for route, about in operations(capped).items() if "requestBody" in about]

    assert {status_before_the_body(capped, route, 10**10, ADMIN_TOKEN) for route in taking} == {413}


def test_a_body_of_no_stated_length_is_cut_off(capped):
    chunks = (b" " * 100_000 for _ in range(30))

    refused = capped.anonymous.post("/rating/studies/any/sessions", content=chunks)

    assert refused.status_code == 413
    assert "1,000,000 bytes" in refused.json()["detail"]


def png_of_a_gigapixel():
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 32_000, 32_000, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(10**6)))


def workbook_that_unpacks_too_far():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        with archive.open("xl/worksheets/sheet1.xml", "w") as sheet:
            for _ in range(MAX_UNZIPPED_BYTES // 10**7 + 1):
                sheet.write(bytes(10**7))
    return file.getvalue()


def parquet_of_too_many_rows():
    file, one = io.BytesIO(), pl.repeat(1, MAX_ROWS + 1, dtype=pl.Int8)
    pl.select(rater=one, stimulus=one, score=one).write_parquet(file)
    return file.getvalue()


def yaml_of_a_billion_values():
    lines = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 10)]
    return "\n".join(["a0: &a0 [x]", *lines])


@pytest.mark.parametrize(
    ("path", "make", "says"),
    [
        ("/imaging/photos", png_of_a_gigapixel, "pixels"),
        ("/imaging/filters/hefe", png_of_a_gigapixel, "pixels"),
        ("/analysis/datasets", workbook_that_unpacks_too_far, "MB|bytes"),
        ("/rating/photo-notes", workbook_that_unpacks_too_far, "MB|bytes"),
        ("/analysis/datasets", parquet_of_too_many_rows, "rows"),
        ("/rating/study-files", yaml_of_a_billion_values, "values"),
        ("/imaging/looks?kind=recipe", yaml_of_a_billion_values, "values"),
        ("/rating/study-files", lambda: "a: " + "[" * 100_000, "nested|nesting"),
        ("/rating/study-files", lambda: "a: " + "[" * 21 + "]" * 21, "nested"),
        ("/rating/studies", lambda: "[" * 500_000, "JSON"),
    ],
)
def test_a_small_file_that_would_expand_without_end_is_refused(capped, path, make, says):
    refused = capped.api.post(path, content=make())

    assert refused.status_code in (400, 413, 422)
    assert any(word in refused.json()["detail"] for word in says.split("|")), refused.text


def from_address(server, address, kind=httpx.Client, transport=httpx.HTTPTransport):
    own = transport(local_address=address, verify=False)
    return kind(base_url=f"{server.url}/api", transport=own, timeout=300)


def test_a_class_of_300_behind_one_address_joins_and_plays_at_once(server):
    study = server.study(photos=2, trials_per_round=2, sources={"volunteers": volunteers(1000)})
    statuses = Counter()

    async def pupil():
        async with from_address(
            server, "127.0.0.5", httpx.AsyncClient, httpx.AsyncHTTPTransport
        ) as http:

            async def call(method, path, **options):
                response = await http.request(method, path, **options)
                statuses[response.status_code] += 1
                return response

            await call("GET", f"{study.path}/sources/volunteers")
            joined = await call("POST", f"{study.path}/sessions", json={"source": "volunteers"})
            player = Player(None, **ok(joined))
            while (step := player.step)["kind"] != "done":
                for stimulus in step.get("stimuli", [])[:1]:
                    await call("GET", server.url + stimulus["url"])
                path, own = f"/rating/session/steps/{step['index']}", bearer(player.token)
                answered = await call("PUT", path, json=player.usual_answer(), headers=own)
                player.step = ok(answered)["step"]

    async def lesson():
        await asyncio.gather(*(pupil() for _ in range(300)))

    asyncio.run(lesson())

    assert statuses.keys() == {200}
    assert len(study.ratings()) == 300 * 2 * 4


def count_until_refused(send):
    return next(count for count in range(20_000) if send().status_code == 429)


def test_joining_is_limited_by_address_except_for_a_researcher(server):
    http = from_address(server, "127.0.0.6")

    def join(http, **options):
        return http.post("/rating/studies/-/sessions", **options)

    assert count_until_refused(lambda: join(http)) >= JOINING.burst
    assert join(from_address(server, "127.0.0.7")).status_code == 422
    assert {join(http, headers=bearer()).status_code for _ in range(100)} == {422}


def test_a_player_is_limited_by_token_and_their_neighbour_is_not(server):
    study = server.study(photos=4, trials_per_round=2)
    hasty, neighbour = study.join(), study.join()
    hasty.answer()

    assert count_until_refused(lambda: hasty.put({}, index=-1)) >= PLAYING.burst
    neighbour.finish_round()
    # A simulated player's requests also carry the researcher's token.
    simulated = bearer(hasty.token) | {"X-Phototo-Researcher": ADMIN_TOKEN}
    statuses = {
        server.api.get("/rating/session", headers=simulated).status_code for _ in range(100)
    }
    assert statuses == {200}
