import yaml
from pydantic import TypeAdapter

from phototo_rating.sources import AnySource
from phototo_rating.webhooks.delivery import signed_headers
from tests.docs.blocks import blocks


def test_each_source_in_the_manual_is_valid():
    written = [yaml.safe_load(text) for _, text in blocks("docs/recruiting.md", "yaml")]

    sources = TypeAdapter(list[dict[str, AnySource]]).validate_python(written)

    kinds = [source.kind for named in sources for source in named.values()]
    assert kinds == ["prolific", "microworkers", "sona", "panel"]


def test_the_manuals_receiver_reads_our_events():
    [(_, program)], names = blocks("docs/webhooks.md", "python"), {}
    exec(program, names)
    secret, body = "whsec_" + "A" * 44, '{"type":"ping"}'

    event = names["read_event"](secret, body.encode(), signed_headers(secret, "msg_1", body))

    assert event == {"type": "ping"}
