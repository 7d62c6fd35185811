"""Names, passwords, recovery, sessions, sightings and deletion, through real gateways."""

import asyncio

import msgspec
import pytest

from midgard_contracts.errors import ProblemError
from midgard_services.gateway.hosting import chores
from midgard_services.infra.accounts import Account, open_accounts, tokens
from midgard_services.infra.accounts.bucket import Bucket
from midgard_services.infra.accounts.identity import digest_of
from midgard_services.infra.accounts.passwords import Passwords
from midgard_services.infra.accounts.registry import ACCOUNTS
from midgard_services.infra.accounts.sightings import KEPT_S, SIGHTINGS
from midgard_services.infra.bus import watch_bucket
from midgard_services.infra.text import fold_name
from midgard_services.infra.worlds import remove_card
from tests.support.lone_gateway import bearer, staged

ME = "/v1/accounts/me"
PASSWORD = "a long enough password"


@pytest.fixture
async def stage(nats_url):
    async with staged(nats_url) as stage:
        yield stage


async def sign_up(gateway, name):
    return (
        await gateway.http.post("/v1/accounts", json={"name": name, "password": PASSWORD})
    ).json()


async def log_in(gateway, name, password=PASSWORD, agent="test"):
    form, headers = {"name": name, "password": password}, {"User-Agent": agent}
    return (await gateway.http.post("/v1/tokens", json=form, headers=headers)).json()


def ask(gateway, login, method, path="", body=None):
    return gateway.http.request(method, ME + path, json=body, headers=bearer(login["token"]))


async def store_as_release_1(bus, account_id, name):
    bucket, key = await Bucket.open(bus, ACCOUNTS), f"name.{digest_of(fold_name(name))}"
    account = Account(account_id, name, await Passwords().hash(PASSWORD))
    await bucket.put(f"id.{account_id}", key.encode())
    await bucket.put(key, msgspec.json.encode(account))


async def test_no_new_name_passes_for_an_old_one_and_every_old_one_logs_in(stage):
    old = ["Astrid", "\u0410strid", "\u0915\u093c" * 30, "Admin"]
    for account_id, name in enumerate(old, 1):
        await store_as_release_1(stage.bus, account_id, name)
    refused = {
        **dict.fromkeys(("Astr\u0456d", "Support", "Erased 123"), "name_taken"),
        **dict.fromkeys(
            ("Astrid\u3164", "Astrid\ufe0f", "\u3164", "\u0959" * 30), "invalid_request"
        ),
    }
    async with stage.gateway() as gateway:
        assert {name: (await sign_up(gateway, name))["code"] for name in refused} == refused
        assert [(await log_in(gateway, name))["id"] for name in old] == [1, 2, 3, 4]
        for honest in ("Ástríðr", "Астрид", "アストリッド", "أستريد"):
            assert (await sign_up(gateway, honest))["name"] == honest


async def test_of_twins_who_sign_up_at_once_one_at_most_stays_and_erasure_frees_the_name(stage):
    copies = [await open_accounts(stage.bus) for _ in range(2)]
    tries = (
        each.create(name, PASSWORD)
        for each, name in zip(copies, ("Erik", "\u0415rik"), strict=True)
    )

    made = await asyncio.gather(*tries, return_exceptions=True)

    assert any(isinstance(each, ProblemError) for each in made)
    for account in await copies[0].everyone():
        await copies[0].erase(account.id)
    assert (await copies[1].create("Er\u0456k", PASSWORD)).name == "Er\u0456k"


async def test_a_new_password_ends_the_tokens_that_any_gateway_issued(stage):
    async with stage.gateway() as one, stage.gateway() as two:
        kept, other = await sign_up(one, "Liv"), await log_in(two, "Liv")
        wrong = await ask(one, kept, "PUT", "/password", {"old": "guess", "new": "another one"})

        await ask(one, kept, "PUT", "/password", {"old": PASSWORD, "new": "another one"})

        assert wrong.json()["detail"] == "`old` is not the account's password."
        assert [(await ask(one, each, "GET")).status_code for each in (kept, other)] == [200, 401]
        assert (await log_in(two, "Liv"))["code"] == "unauthenticated"
        assert (await log_in(two, "Liv", "another one"))["id"] == kept["id"]


async def test_a_recovery_code_works_once_and_undoes_what_a_thief_set_up(stage):
    async with stage.gateway() as gateway:
        stolen, confirmed = await sign_up(gateway, "Liv"), {"password": PASSWORD}
        await sign_up(gateway, "Thief")
        await ask(gateway, stolen, "POST", "/sitters", confirmed | {"name": "Thief"})
        before = (await ask(gateway, stolen, "PUT", "/deletion", confirmed)).json()
        form = {
            "name": "liv",
            "recovery_code": stolen["recovery_code"].lower(),
            "password": "n" * 8,
        }

        first, second = [await gateway.http.post("/v1/recoveries", json=form) for _ in range(2)]

        assert (first.status_code, second.status_code) == (200, 401)
        assert first.json()["recovery_code"] != stolen["recovery_code"]
        assert (await ask(gateway, stolen, "GET")).status_code == 401
        after = (await ask(gateway, first.json(), "GET")).json()
        assert before["sitters"]
        assert before["deletes_at"]
        assert (after["sitters"], after["deletes_at"]) == ([], None)


async def test_an_account_of_release_1_can_get_a_code(stage):
    await store_as_release_1(stage.bus, 1, "Old")
    async with stage.gateway() as gateway:
        login, form = await log_in(gateway, "Old"), {"name": "Old", "password": PASSWORD}
        empty = await gateway.http.post("/v1/recoveries", json=form | {"recovery_code": ""})
        code = (await ask(gateway, login, "POST", "/recovery-code", {"password": PASSWORD})).json()
        assert empty.status_code == 401
        assert (await gateway.http.post("/v1/recoveries", json=form | code)).json()["id"] == 1


async def test_sessions_are_listed_ended_and_bounded(stage, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_SESSIONS", 2)
    async with stage.gateway() as gateway:
        oldest = await sign_up(gateway, "Liv")
        phone, desk = [await log_in(gateway, "Liv", agent=agent) for agent in ("phone", "desk")]

        listed = (await ask(gateway, desk, "GET", "/sessions")).json()["sessions"]
        await ask(gateway, desk, "DELETE", f"/sessions/{listed[1]['id']}")

        assert [(s["device"], s["current"]) for s in listed] == [("desk", True), ("phone", False)]
        statuses = [(await ask(gateway, each, "GET")).status_code for each in (oldest, phone, desk)]
        assert statuses == [401, 401, 200]


async def test_an_account_has_two_sitters_at_most(stage):
    async with stage.gateway() as gateway:
        owner, names = await sign_up(gateway, "Owner"), ("One", "Two", "Two", "Three")
        answers = []
        for name in names:
            await sign_up(gateway, name)
            form = {"name": name, "password": PASSWORD}
            answers.append((await ask(gateway, owner, "POST", "/sitters", form)).json())
        assert [each["name"] for each in answers[2]["sitters"]] == ["One", "Two"]
        assert answers[3]["code"] == "too_many_sitters"


async def until_stored(bus, bucket, is_done):
    stored = {}
    async for change in watch_bucket(bus, bucket):
        stored.update([change] if change else [])
        if is_done(stored):
            return stored
    return None


async def test_staff_see_who_shares_a_device_though_only_hashes_are_kept(stage):
    await stage.tokens.install_staff("moderator", "Tyr", "secret")
    async with stage.gateway() as gateway:
        twins = [(await sign_up(gateway, name))["id"] for name in ("Hugin", "Munin")]
        device = gateway.http.cookies["midgard_device"]
        gateway.http.cookies.clear()
        neighbour = (await sign_up(gateway, "Freki"))["id"]
        stored = await until_stored(stage.bus, SIGHTINGS, lambda found: len(found) == 6)

        shared = (await gateway.http.get("/v1/shared", headers=bearer("secret"))).json()["shared"]

    groups = [(group["kind"], {each["id"] for each in group["accounts"]}) for group in shared]
    assert groups == [("device", {*twins}), ("address", {*twins, neighbour})]
    assert [text for text in ("127.0.0.1", device) if text in str(stored)] == []
    info = await stage.bus.streams.jetstream.stream_info(f"KV_{SIGHTINGS}")
    assert info.config.max_age == KEPT_S == 30 * 86_400


async def test_an_account_is_deleted_once_its_wait_is_over_unless_it_was_kept(stage, monkeypatch):
    monkeypatch.setattr(chores, "DELETIONS_EVERY_S", 0.01)
    await remove_card(stage.bus, "main")
    confirmed = {"password": PASSWORD}
    async with stage.gateway() as patient, stage.gateway(deletion_wait_s=0) as hasty:
        waiting, kept, gone = [await sign_up(patient, name) for name in ("Wait", "Kept", "Gone")]
        for login in (waiting, kept):
            assert (await ask(patient, login, "PUT", "/deletion", confirmed)).json()["deletes_at"]
        await ask(patient, kept, "DELETE", "/deletion")

        await ask(hasty, gone, "PUT", "/deletion", confirmed)
        await until_stored(
            stage.bus, ACCOUNTS, lambda got: got.get(f"id.{gone['id']}") == b"erased"
        )

        assert (await log_in(patient, "Gone"))["code"] == "unauthenticated"
        assert (await ask(patient, waiting, "GET")).json()["deletes_at"]
        assert (await ask(patient, kept, "GET")).json()["deletes_at"] is None
