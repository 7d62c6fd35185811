import asyncio
import time

import pytest

from midgard_contracts.errors import ProblemError
from midgard_services.infra.accounts import (
    open_accounts,
    open_tickets,
    open_tokens,
    passwords,
    registry,
    tickets,
    tokens,
)
from midgard_services.infra.bus import connect

PASSWORD = "a long winter"


@pytest.fixture
async def bus(nats_url):
    async with connect(nats_url, "test") as bus:
        yield bus


async def outcome(attempt):
    """What an attempt gives, or the code of its problem."""
    try:
        return await attempt
    except ProblemError as error:
        return error.problem.code


async def test_an_account_logs_in_with_its_password_alone(bus):
    accounts = await open_accounts(bus)
    account = await accounts.create("  A\u030asa ", "sm\u00e5 och stora")

    assert (account.name, len(str(account.id))) == ("\u00c5sa", 9)
    assert await accounts.log_in("\u00e5SA", "sma\u030a och stora") == account
    assert await outcome(accounts.log_in("\u00c5sa", PASSWORD)) == "unauthenticated"
    assert await outcome(accounts.log_in("Nobody", PASSWORD)) == "unauthenticated"


async def test_of_those_who_race_for_one_name_one_gets_it(bus):
    copies = [await open_accounts(bus) for _ in range(2)]
    spellings = ["Bj\u00f6rn", "BJ\u00d6RN", "bjo\u0308rn", "\uff22j\u00f6rn"]
    attempts = [copies[n % 2].create(name, PASSWORD) for n, name in enumerate(spellings)]

    outcomes = await asyncio.gather(*map(outcome, attempts))

    assert outcomes.count("name_taken") == 3
    assert await copies[0].log_in("bj\u00f6rn", PASSWORD) in outcomes


async def test_an_id_is_never_given_twice(bus, monkeypatch):
    accounts = await open_accounts(bus)
    bot = await accounts.ensure(111_111_111, "Ulf")
    draws = iter([bot.id, 222_222_222])
    monkeypatch.setattr(registry.secrets, "choice", lambda ids: next(draws))

    assert (await accounts.create("Liv", PASSWORD)).id == 222_222_222
    assert await accounts.ensure(bot.id, "Ulf") == bot
    assert await outcome(accounts.ensure(bot.id, "Orm")) == "id_taken"
    assert await outcome(accounts.ensure(333_333_333, "liv")) == "name_taken"
    assert await outcome(accounts.log_in("Ulf", "")) == "unauthenticated"


async def test_no_secret_is_stored(bus):
    account = await (await open_accounts(bus)).create("Liv", PASSWORD)
    async with open_tokens(bus) as held:
        token, identity = await held.issue(account.id, account.name)
        await held.install_operator("odin", "the-operators-token")
    ticket, _ = await (await open_tickets(bus)).issue("main", identity)

    stored = ""
    for name in (registry.ACCOUNTS, tokens.PLAYER_TOKENS, tokens.STAFF_TOKENS, tickets.TICKETS):
        # nats-py's `keys()` now and then finds none in a bucket that has some.
        state = (await bus.streams.jetstream.stream_info(f"KV_{name}")).state
        assert state.messages
        for sequence in range(state.first_seq, state.last_seq + 1):
            if message := await bus.streams.get(f"KV_{name}", sequence):
                stored += message.subject + message.data.decode()
    assert "$argon2id$" in stored
    assert not [s for s in (PASSWORD, token, "the-operators-token", ticket) if s in stored]


async def test_a_revocation_reaches_every_cache(bus):
    async with open_tokens(bus) as here, open_tokens(bus) as there:
        token, identity = await here.issue(7, "Liv")
        other, _ = await here.issue(7, "Liv")
        assert there.known(token) is None
        assert await there.identify(token) == there.known(token) == identity

        heard = asyncio.Queue()
        with there.telling(heard.put_nowait):
            await here.revoke(identity)
            assert await heard.get() == identity.digest

        assert there.known(token) is None
        assert await outcome(there.identify(token)) == "unauthenticated"
        assert (await there.identify(other)).player == 7


async def test_an_operators_new_token_replaces_the_old(bus):
    async with open_tokens(bus) as here:
        await here.install_operator("odin", "first")
        await here.install_operator("frigg", "hers")
        async with open_tokens(bus) as there:
            first = there.known("first")
            heard = asyncio.Queue()
            with there.telling(heard.put_nowait):
                await here.install_operator("frigg", "hers")
                await here.install_operator("odin", "second")
                assert await heard.get() == first.digest

            assert await outcome(there.identify("first")) == "unauthenticated"
            assert there.known("second").viewer.operator
            assert there.known("hers").name == "frigg"


async def test_a_cached_token_expires_after_thirty_days(bus, monkeypatch):
    async with open_tokens(bus) as held:
        token, identity = await held.issue(7, "Liv")
        await held.identify(token)
        assert identity.expires_s == pytest.approx(time.time() + 30 * 86_400, abs=60)

        monkeypatch.setattr(time, "time", lambda: identity.expires_s - 1)
        assert held.known(token) == identity
        monkeypatch.setattr(time, "time", lambda: identity.expires_s)
        assert held.known(token) is None
        assert await outcome(held.identify(token)) == "unauthenticated"


async def test_the_cache_is_bounded(bus, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_CACHED", 2)
    async with open_tokens(bus) as held:
        issued = [(await held.issue(player, "Liv"))[0] for player in (1, 2, 3)]
        assert [(await held.identify(token)).player for token in issued] == [1, 2, 3]
        assert [held.known(token) is not None for token in issued] == [False, True, True]


async def test_a_ticket_works_once_in_its_world_for_a_minute(bus, monkeypatch):
    copies = [await open_tickets(bus) for _ in range(5)]
    async with open_tokens(bus) as held:
        _, identity = await held.issue(7, "Liv")
    (raced, _), (astray, _), (late, expires_s) = [
        await t.issue("main", identity) for t in copies[:3]
    ]

    outcomes = await asyncio.gather(*(outcome(copy.redeem("main", raced)) for copy in copies))
    assert sorted(outcomes) == [identity.digest] + ["unauthenticated"] * 4
    assert await outcome(copies[0].redeem("other", astray)) == "unauthenticated"
    monkeypatch.setattr(time, "time", lambda: expires_s)
    assert await outcome(copies[0].redeem("main", late)) == "unauthenticated"


async def test_a_crowd_of_passwords_is_turned_away(monkeypatch):
    monkeypatch.setattr(passwords, "MAX_WAITING", 2)
    hasher = passwords.Passwords()

    first, second, third = await asyncio.gather(*(outcome(hasher.hash(PASSWORD)) for _ in range(3)))

    assert first != second
    assert third == "unavailable"
    assert await hasher.matches(PASSWORD, first)


async def test_an_absent_broker_is_not_a_bad_token(bus):
    accounts = await open_accounts(bus)
    async with open_tokens(bus) as held:
        token, _ = await held.issue(7, "Liv")
    await bus.client.close()

    assert await outcome(held.identify(token)) == "unavailable"
    assert await outcome(accounts.log_in("Liv", PASSWORD)) == "unavailable"
