from statistics import fmean

import pytest

from tests.server import ok, volunteers
from tests.support import eventually


def test_a_player_sees_counts_and_the_mean_only_when_they_can_rate_no_more(server):
    study = server.study(photos=4, trials_per_round=2, sources={"volunteers": volunteers(3)})
    player = study.join().finish_round()
    ok(study.request("PUT", "/snapshots/live"))

    own = ok(player.request("GET", "/statistics"))["own"]
    assert [(p["raters"], p["needed"], p["mean"]) for p in own["photos"]] == [(1, 2, None)] * 2
    assert [own["player"][key] for key in ("points", "photos_rated", "photos_left")] == [10, 2, 2]

    player.play_on().finish_round()
    ok(study.request("PUT", "/snapshots/live"))
    content = {stimulus["url"]: stimulus["content"] for stimulus in study.get("/stimuli")}
    photos, rows = ok(player.request("GET", "/statistics"))["own"]["photos"], study.ratings()
    assert len(photos) == 4
    for photo in photos:
        scores = [int(row["score"]) for row in rows if row["content"] == content[photo["url"]]]
        assert photo["mean"] == pytest.approx(fmean(scores))


def test_the_leaderboard_and_friends(server):
    study = server.study(photos=2)
    host = study.join().finish_round(wrong=["question"])
    study.join(invite=ok(host.request("GET", "/statistics"))["own"]["invite"]).finish_round()
    study.join()

    seen = ok(host.request("GET", "/statistics"))

    assert [(each["points"], each["you"]) for each in seen["leaderboard"]] == [
        (10, False),
        (0, True),
    ]
    assert seen["own"]["friends"] == seen["leaderboard"][:1]


def test_a_players_link_opens_the_crowds_agreement_and_nothing_else(server):
    study = server.study(photos=5)
    study.join().finish_round()
    agreement = eventually(
        lambda: ok(server.anonymous.get(f"{study.path}/statistics"))["agreement"]
    )

    def status(url):
        return server.anonymous.get(server.url + url).status_code

    assert status(agreement["sos_url"]) == status(agreement["reliability_url"]) == 200
    for other in ("stimuli", "conditions", "raters", "reliability"):
        assert status(agreement["sos_url"].replace("/sos?", f"/{other}?")) == 401
    assert status(agreement["sos_url"].replace("expires=", "expires=9")) == 401


@pytest.mark.both_databases
def test_a_withdrawal_reaches_the_quota_and_every_snapshot(server):
    study = server.study(photos=2, sources={"volunteers": volunteers(2)})
    leaver, _ = study.join().finish_round(), study.join().finish_round()
    made = [study.request("POST", "/snapshots"), study.request("PUT", "/snapshots/live")]

    ok(leaver.request("DELETE"))

    (stayer,) = {row["rater"] for row in study.ratings()}
    assert leaver.request("GET").status_code == 401
    assert study.get("/quota")["kept"] == study.get("/quota")["claimed"] == {"volunteers": [1, 1]}
    for path in (f"/analysis/datasets/{ok(each)['dataset']}/raters" for each in made):
        eventually(lambda path=path: [row["rater"] for row in ok(server.api.get(path))] == [stayer])
