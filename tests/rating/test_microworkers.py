from phototo_rating.sources.microworkers import vcode
from tests.server import MW_SECRET, microworkers, ok

BASIC = "mw-8fd3c2cd56a734cfa008eeb7f812408ab4dc1aa7f8e0f07ce947b88f33d0188f"
HIRE_GROUP = "mw-7d3c99b45c312e63d59189300671eacf7e6b0f29d7de6211c4108cd46937a04e"


def test_the_code_comes_with_the_last_answer(server):
    study = server.study()
    worker = study.join_as_worker().finish_round()

    assert "mw-" not in str([step for step, _ in worker.played])
    assert worker.step["code"] == BASIC
    assert ok(worker.request("GET"))["step"] == worker.step
    assert worker.request("POST", "/rounds").status_code == 409
    assert "9f8e7d6c" not in str(study.ratings())


def test_a_hire_group_code_takes_the_latest_key(server):
    study = server.study(sources={"workers": microworkers(campaign_type="hire-group")})
    study.join_as_worker(rand_key="expired").answer()

    assert study.join_as_worker(rand_key="rk42").finish_round().step["code"] == HIRE_GROUP
    assert study.try_to_join("workers", worker="w", campaign="second").status_code == 422


def test_a_wrong_link_is_refused(server):
    study = server.study(photos=1)
    for params, named in [
        ({"worker": "w", "campaign": "foreign"}, "campaign"),
        ({"campaign": "second"}, "worker"),
        ({"worker": "{{MW_ID}}", "campaign": "second"}, "worker"),
    ]:
        refused = study.try_to_join("workers", **params)
        assert refused.status_code == 422
        assert f"“{named}”" in refused.json()["detail"]


def test_a_worker_without_the_token_continues_but_cannot_read_or_erase(server):
    study = server.study()
    first = study.join_as_worker().play_until("trial")
    first.answer()
    earlier_step, earlier_answer = first.played[-1]

    second = study.join_as_worker()

    assert second.step == first.step
    assert second.put(earlier_answer, earlier_step["index"]).status_code == 409
    assert second.request("DELETE").status_code == 403
    assert second.finish_round().step["code"] == BASIC
    assert study.join_as_worker().step["code"] == BASIC
    assert len(study.ratings()) == 20


def test_another_campaign_brings_other_photos(server):
    study = server.study(photos=10)
    first = study.join_as_worker().finish_round()
    second = study.join_as_worker(campaign="second", token=first.token).finish_round()

    assert second.step["code"] == vcode("second", "9f8e7d6c", "", MW_SECRET)
    assert "consent" not in second.kinds
    assert len({(row["rater"], row["stimulus"]) for row in study.ratings()}) == 40
    assert study.join_as_worker(campaign="third").step["reason"] == "exhausted"
    assert second.request("DELETE").status_code == 204
    assert study.ratings() == []


def test_withdrawing_earns_no_second_payment(server):
    study = server.study()
    ok(study.join_as_worker().finish_round().request("DELETE"))

    again = study.join_as_worker()

    assert (again.step["reason"], again.step["code"]) == ("already_paid", None)


def test_a_worker_who_declined_may_think_again(server):
    study = server.study()
    assert study.join_as_worker().answer({"agree": False})["step"]["code"] is None

    assert study.join_as_worker().finish_round().step["code"] == BASIC
