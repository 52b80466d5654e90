"""Prolific's API."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from phototo_rating.money import from_cents
from phototo_rating.outside.calls import Outside, Refused
from phototo_rating.outside.recruiter import Batch, Ground, Recruiter, Standing, Task, Work
from phototo_rating.settings import RatingSettings

PAGE_SIZE = 100
EVENT = "submission.status.change"

STANDINGS: dict[str, Standing] = {
    "AWAITING REVIEW": "waiting",
    "APPROVED": "approved",
    "PARTIALLY APPROVED": "approved",
    "REJECTED": "refused",
    "RETURNED": "gone",
    "TIMED OUT": "gone",
    "SCREENED OUT": "gone",
}
# Never the content question: Prolific forbids a check that depends on recall.
CATEGORIES: dict[Ground, str] = {
    "no_data": "NO_DATA",
    "verification": "FAILED_CHECK",
    "speeding": "TOO_QUICKLY",
    "constant": "LOW_EFFORT",
}


def to_work(reference: str, person: str, status: str, bonuses: list[int] | None = None) -> Work:
    standing = STANDINGS.get(status.replace("_", " ").replace("-", " "), "working")
    bonus = None if bonuses is None else round(sum(bonuses))
    return Work(reference, person, status, standing, bonus)


class ProlificApi(Recruiter):
    batch_size = 200

    def __init__(self, settings: RatingSettings, token: str) -> None:
        self._api = Outside(
            "Prolific",
            f"{settings.prolific_api_url.rstrip('/')}/api/v1",
            settings.recruiter_timeout_s,
            {"Authorization": f"Token {token}"},
            secrets=[token],
            explain=lambda response: response.json()["error"]["detail"],
        )

    async def read_task(self, task: str) -> Task:
        study, works = await self._json("GET", f"/studies/{task}/"), await self._works(task)
        submitted = sum(work.standing in ("waiting", "approved") for work in works)
        with self._api.reading():
            places = int(study["total_available_places"])
            return Task(round(study["reward"]), places, max(places - submitted, 0), works)

    async def read_work(self, reference: str) -> Work:
        return (await self.read_submission(reference))[0]

    async def read_submission(self, reference: str) -> tuple[Work, list[str]]:
        """With the ids of its study, and of that study's parent if it has one."""
        found = await self._json("GET", f"/submissions/{quote(reference, safe='')}/")
        with self._api.reading():
            bonuses = found.get("bonus_payments")
            work = to_work(found["id"], found["participant"], found["status"], bonuses)
            return work, [*filter(None, [found["study_id"], found.get("parent_study_id")])]

    async def approve(self, task: str, addresses: Sequence[str]) -> dict[str, str]:
        with suppress(Refused):
            body = {"submission_ids": list(addresses)}
            await self._api.call("POST", "/submissions/bulk-approve/", json=body)
        # The bulk call says nothing of each one. Those that it left are asked for singly.
        approved = {w.reference for w in await self._works(task) if w.standing == "approved"}
        refusals = {}
        for reference in (address for address in addresses if address not in approved):
            try:
                await self._transition(reference, {"action": "APPROVE"})
            except Refused as refusal:
                refusals[reference] = refusal.detail
        return refusals

    async def refuse(self, reference: str, ground: Ground, message: str) -> None:
        action = {"action": "REJECT", "message": message, "rejection_category": CATEGORIES[ground]}
        await self._transition(reference, action)

    async def set_up_bonuses(self, task: str, cents: Mapping[str, int]) -> Batch:
        rows = "\n".join(f"{reference},{from_cents(each)}" for reference, each in cents.items())
        body = {"study_id": task, "csv_bonuses": rows}
        batch = await self._json("POST", "/submissions/bonus-payments/", json=body)
        with self._api.reading():
            amount = round(batch["amount"])
            if amount != sum(cents.values()):
                raise Refused("Prolific added these bonuses up to another sum. None was paid.")
            return Batch(batch["id"], fees=round(batch["total_amount"]) - amount)

    async def pay_bonuses(self, address: str, cents_each: int) -> None:
        await self._api.call("POST", f"/bulk-bonus-payments/{address}/pay/")

    async def add_places(self, task: str, places: int, before: int) -> None:
        body = {"total_available_places": before + places}
        await self._api.call("PATCH", f"/studies/{task}/", json=body)

    async def signing_secret(self, workspace: str) -> str:
        """A new secret would replace the workspace's, and break its other receivers."""
        own = {"workspace_id": workspace}
        listed = await self._json("GET", "/hooks/secrets/", params=own)
        with self._api.reading():
            found = [each for each in listed["results"] if each["workspace_id"] == workspace]
            secret = found[0] if found else await self._json("POST", "/hooks/secrets/", json=own)
            return str(secret["value"])

    async def subscribe(self, workspace: str, url: str) -> None:
        own = {"workspace_id": workspace}
        wanted = own | {"event_type": EVENT, "target_url": url}
        with self._api.reading():
            for enabled in (True, False):
                query = own | {"is_enabled": enabled}
                listed = await self._json("GET", "/hooks/subscriptions/", params=query)
                for earlier in (e for e in listed["results"] if wanted.items() <= e.items()):
                    if earlier["is_enabled"]:
                        return
                    # Never confirmed, or switched off after days of failure.
                    await self._api.call("DELETE", f"/hooks/subscriptions/{earlier['id']}/")
            made = await self._api.call("POST", "/hooks/subscriptions/", json=wanted)
            confirmation = {"secret": made.headers["X-Hook-Secret"]}
            path = f"/hooks/subscriptions/{made.json()['id']}/"
            await self._api.call("POST", path, json=confirmation)

    async def _works(self, task: str) -> list[Work]:
        works: dict[str, Work] = {}
        query = {"study": task, "page_size": PAGE_SIZE, "ordering": "started_at"}
        page, more = 1, True
        while more:
            listed = await self._json("GET", "/submissions/", params=query | {"page": page})
            with self._api.reading():
                for each in listed["results"]:
                    fields = (each["participant_id"], each["status"], each.get("bonus_payments"))
                    works[each["id"]] = to_work(each["id"], *fields)
                more = bool(listed["results"] and listed["_links"]["next"]["href"])
            page += 1
        return list(works.values())

    async def _transition(self, reference: str, action: dict[str, str]) -> None:
        await self._api.call("POST", f"/submissions/{reference}/transition/", json=action)

    async def _json(self, method: str, path: str, **options: Any) -> Any:
        response = await self._api.call(method, path, **options)
        with self._api.reading():
            return response.json()
