"""What people and programs are told about bad input."""

from datetime import datetime
from decimal import Decimal
from enum import Enum
from typing import Annotated, Literal

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from pydantic import BaseModel, ConfigDict, Field

from phototo_common.errors import BadInput, Conflict
from phototo_common.web.files import Upload
from phototo_common.web.problems import answer_errors_as_problems


class Blur(BaseModel):
    step: Literal["blur"]
    sigma: float = Field(gt=0, lt=9.5, allow_inf_nan=False)


class Grey(BaseModel):
    step: Literal["grey"]


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")

    steps: list[Annotated[Blur | Grey, Field(discriminator="step")]] = []
    size: Literal["small", "large"] = "small"
    version: Literal[1] = 1
    eye: Enum("Eye", {"left": "left", "right": "right"}) = "left"
    on: bool = True
    caps: dict[Annotated[str, Field(max_length=3)], Annotated[Decimal, Field(ge=Decimal(1))]] = {}
    when: datetime | None = None


@pytest.fixture(scope="module")
def api():
    app = FastAPI()
    answer_errors_as_problems(app)

    @app.post("/form")
    def form(_: Form, page: int = 1): ...

    @app.post("/file")
    def file(_: Upload): ...

    return TestClient(app)


def faults(reply):
    assert reply.status_code == 422
    return [(e["field"], e["code"], e["message"]) for e in reply.json()["errors"]]


def blur(sigma):
    return {"steps": [{"step": "blur", "sigma": sigma}]}


@pytest.mark.parametrize(
    ("body", "field", "code", "message"),
    [
        (
            {"steps": [{"step": "sepia"}]},
            "steps.0",
            "unknown_kind",
            "There is no step “sepia”. Choose “blur” or “grey”.",
        ),
        ({"steps": [{}]}, "steps.0", "missing_kind", "Say which step this is."),
        ({"steps": [{"step": "blur"}]}, "steps.0.sigma", "missing", "Fill this in."),
        (blur(None), "steps.0.sigma", "missing", "Fill this in."),
        (blur(0), "steps.0.sigma", "not_above", "Enter more than 0."),
        (blur(10), "steps.0.sigma", "not_below", "Enter less than 9.5."),
        (blur("nan"), "steps.0.sigma", "not_a_number", "Enter a number."),
        ({"steps": "blur"}, "steps", "not_a_list", "Give a list."),
        ({"steps": [3]}, "steps.0", "not_fields", "Give named fields, each with its value."),
        ({"size": "huge"}, "size", "not_a_choice", "Choose “small” or “large”."),
        ({"version": 2}, "version", "not_a_choice", "Choose “1”."),
        ({"eye": "both"}, "eye", "not_a_choice", "Choose “left” or “right”."),
        ({"on": "perhaps"}, "on", "not_true_or_false", "Write true or false."),
        ({"caps": {"EURO": 2}}, "caps.EURO", "text_too_long", "Use at most 3 characters."),
        ({"caps": {"EUR": 0}}, "caps.EUR", "too_small", "Enter 1 or more."),
        ({"when": "x"}, "when", "not_a_time", "Write a date and time such as 2030-12-31T18:00Z."),
        ([], "", "not_fields", "Give named fields, each with its value."),
    ],
)
def test_a_fault_has_its_place_a_code_and_plain_words(api, body, field, code, message):
    assert faults(api.post("/form", json=body)) == [(field, code, message)]


def test_values_are_what_the_message_names_and_never_the_input(api):
    reply = api.post("/form", json=blur(0) | {"size": "s3cret"})
    values = [error["values"] for error in reply.json()["errors"]]
    assert values == [{"gt": 0}, {"choices": ["small", "large"]}]
    assert "s3cret" not in reply.text


def test_faults_outside_the_fields_of_a_body(api):
    broken = api.post("/form", content=b'{"on": ', headers={"content-type": "application/json"})
    assert [fault[:2] for fault in faults(broken)] == [("", "not_json")]
    assert faults(api.post("/form?page=x", json={}))[0][:2] == ("page", "not_a_whole_number")
    empty = api.post("/file").json()
    assert (empty["code"], empty["detail"]) == ("empty_file", "The file is empty.")


def test_faults_that_are_passed_on_keep_their_places():
    [inner] = BadInput.at("timing.max_sd_s", "Enter more.", "not_above").under("screening")
    assert inner[:3] == ("screening.timing.max_sd_s", "Enter more.", "not_above")
    assert Conflict("No.").under("look")[0][:3] == ("look", "No.", "conflict")
