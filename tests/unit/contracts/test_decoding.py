"""Commands from outside are decoded strictly, and every error names its cause."""

import json

import pytest

from midgard_contracts.commands import SERVICE_OF, ClientCommand
from midgard_contracts.decoding import Strict
from midgard_contracts.errors import ProblemError

STRICT = Strict(ClientCommand)
MARCH = {"village": 7, "x": 1, "y": 1, "units": {"bondi": 7}}
VALID = {
    **{tag: {} for tag in ("join_world", "note_activity", "pause_world", "resume_world")},
    **dict.fromkeys(
        ("attack", "raid", "reinforce", "scout", "claim_oasis", "found_village"), MARCH
    ),
    "siege": MARCH | {"building": "wall"},
    "intercept": {"village": 7, "march": 7, "units": {"bondi": 7}},
    "release_oasis": {"village": 7, "x": 1, "y": 1},
    "dismiss_guests": {"garrison": 7},
    "send_resources": {"village": 7, "x": 1, "y": 1, "resources": {"wood": 7}},
    "make_offer": {"village": 7, "gives": {"wood": 7}, "wants": {"clay": 7}},
    "accept_offer": {"village": 7, "offer": 7},
    "withdraw_offer": {"offer": 7},
    "upgrade_building": {"village": 7, "building": "farm", "index": 1},
    "cancel_build": {"village": 7, "job": 7},
    "train_units": {"village": 7, "unit": "bondi", "count": 7},
    "rename_village": {"village": 7, "name": "Birka"},
    "recall_march": {"march": 7},
    "withdraw_units": {"garrison": 7, "units": {"bondi": 7}},
    "found_alliance": {"name": "The Ravens", "tag": "RVN"},
    "describe_alliance": {"description": "We fly."},
    **{tag: {} for tag in ("dissolve_alliance", "leave_alliance")},
    **{tag: {"player": 7} for tag in ("invite_player", "withdraw_invitation", "expel_member")},
    **{tag: {"player": 7} for tag in ("accept_application", "decline_application")},
    **{tag: {"alliance": 7} for tag in ("accept_invitation", "decline_invitation")},
    **{tag: {"alliance": 7} for tag in ("apply_to_alliance", "withdraw_application")},
    **{tag: {"alliance": 7, "state": "pact"} for tag in ("propose_treaty", "accept_treaty")},
    **{tag: {"alliance": 7} for tag in ("decline_treaty", "withdraw_proposal", "end_treaty")},
    "declare_war": {"alliance": 7},
    "set_role": {"player": 7, "role": "thane"},
    "hand_over_lead": {"player": 7},
    "plan_attack": {
        "x": 1,
        "y": 1,
        "arrive_at_ms": 1,
        "members": [{"village": 7, "units": {"bondi": 7}}],
    },
    "cancel_plan": {"plan": 7},
    "cancel_timed_march": {"march": 7},
    "found_hold": {"village": 7},
    "place_building": {"hold": 7, "kind": "inn", "x": 1, "y": 1},
    "improve_building": {"hold": 7, "building": 7},
    "research_skill": {"hold": 7, "skill": "sagas"},
    "post_bounty": {"hold": 7, "kind": "explore"},
    "raise_bounty": {"hold": 7, "bounty": 7, "gold": 7},
    "withdraw_bounty": {"hold": 7, "bounty": 7},
    **{tag: {"hold": 7} for tag in ("pause_hold", "resume_hold")},
    "step_hold": {"hold": 7, "ticks": 7},
    "advance_clock": {"ms": 7},
    **{tag: {"player": 7} for tag in ("ban_player", "unban_player", "erase_player")},
    "take_resources": {"village": 7, "resources": {"wood": 7}},
    "take_units": {"village": 7, "units": {"bondi": 7}},
    "retry_due": {"kind": "build", "subject": 7},
    "set_speed": {"speed_thousandths": 7},
    "grant_village": {"player": 7, "x": 1, "y": 1},
    "grant_resources": {"village": 7, "resources": {"wood": 7}},
    "grant_units": {"village": 7, "units": {"bondi": 7}},
    "conquer": MARCH,
    "demolish_building": {"village": 7, "building": "farm", "index": 1},
    "cancel_training": {"village": 7, "batch": 7},
    "disband_units": {"village": 7, "units": {"bondi": 7}},
    "start_vacation": {"days": 7},
    "end_vacation": {},
    "save_farm_list": {
        "village": 7,
        "name": "Near",
        "targets": [{"x": 1, "y": 1, "units": {"bondi": 7}}],
    },
    **{tag: {"farm_list": 7} for tag in ("send_farm_list", "delete_farm_list")},
    **{tag: {"player": 7} for tag in ("mute_player", "unmute_player", "note_password_reset")},
    "rename_player": {"player": 7, "name": "Astrid"},
    "set_village_name": {"village": 7, "name": "Birka"},
    "set_alliance_name": {"alliance": 7, "name": "The Ravens", "tag": "RVN"},
    "break_up_alliance": {"alliance": 7},
    "set_start": {"starts_us": 1},
    "set_registration": {"registration": "closed"},
    "set_invitations": {"hashes": ["0" * 64], "uses": 1},
    "end_round": {},
    "note_log_key": {"key": "NAME+ID+BASE64"},
    "note_staff_token": {"holder": "Sigrid", "role": "moderator"},
    "set_building": {"village": 7, "building": "farm", "index": 1, "level": 1},
}
NEVER = ["-1000", "1.5", "7.0", '"7"', "true", "null", str(2**63), "1e999", "9" * 400, "9" * 9_000]


def detail_of(body):
    with pytest.raises(ProblemError) as error:
        STRICT.decode(body if isinstance(body, bytes) else body.encode())
    assert error.value.problem.code == "invalid_command"
    assert len(error.value.problem.detail.encode()) < 600
    return error.value.problem.detail


def numbers_of(fields):
    """Each number's path and value, and the fields with a mark in its place."""
    for name, value in fields.items():
        if isinstance(value, int):
            yield name, value, fields | {name: "@"}
        elif isinstance(value, dict):
            for path, number, marked in numbers_of(value):
                yield f"{name}.{path}", number, fields | {name: marked}


# A ruleset's thousands of numbers are read by the code that test_ruleset_files.py tests.
@pytest.mark.parametrize("tag", [tag for tag in SERVICE_OF if tag != "activate_ruleset"])
def test_every_bad_number_in_every_command_names_its_field(tag):
    assert tag in VALID, "Add an example of the new command to VALID, at the top of this file."
    command = {"type": tag, **VALID[tag]}
    assert STRICT.decode(json.dumps(command).encode()).__struct_config__.tag == tag
    assert "`colour` is an unknown field" in detail_of(json.dumps(command | {"colour": 1}))
    for path, number, marked in numbers_of(command):
        # A 7 stands where the number must be positive.
        for bad in NEVER + (["0", "-1"] if number == 7 else []):
            assert path in detail_of(json.dumps(marked).replace('"@"', bad)), bad[:20]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not valid JSON"),
        (b'{"type": "raid"', "not valid JSON"),
        (b'{"type": "\xff"}', "UTF-8"),
        (rb'{"type": "rename_village", "village": 1, "name": "\ud800"}', "not valid JSON"),
        (rb'{"type": "join_world", "\udc00": 1}', "not valid JSON"),
        (b'{"type": "advance_clock", "ms": 1e999}', "not inf"),
        (b'{"type": "advance_clock", "ms": -' + b"9" * 5_000 + b"}", "more than 60 digits"),
        (b'{"type": "pause_world", "reason": "' + b"9" * 5_000 + b'"}', "has 5000 characters"),
        (b"[]", "must be an object"),
        (b"{}", "`type` is missing"),
        (b'{"type": "atack"}', "Did you mean `attack`?"),
        (b'{"type": "create_world"}', "`type` cannot be"),
        (b'{"type": "advance_clock"}', "`ms` is missing"),
        (b'{"type": "grant_units", "village": 1, "units": {}}', "`units` has 0 entries"),
        (b'{"type": "grant_resources", "village": 1, "resources": {"gold": 1}}', "resources.gold"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_body_is_explained(body, cause):
    assert cause in detail_of(body)


@pytest.mark.parametrize("template", ['{"type": @}', '{"a": @, "type": "raid"}', "@"])
def test_nesting_of_any_depth_is_only_a_problem(template):
    for depth in (*range(900, 1_000), 1_490, 100_000):
        assert detail_of(template.replace("@", "[" * depth + "]" * depth))


def test_a_fault_is_explained_without_describing_every_command_again(monkeypatch):
    first = detail_of(b"{}")
    monkeypatch.delattr("msgspec.inspect.type_info")
    assert detail_of(b"{}") == first
