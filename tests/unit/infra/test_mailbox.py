"""A mailbox keeps to its bounds, and never drops what has not been read."""

import msgspec
import pytest

from midgard_contracts.errors import ProblemError
from midgard_contracts.mail import MAX_TEXT_LENGTH, Mail
from midgard_services.infra.mail import mailbox
from midgard_services.infra.mail.mailbox import Mailbox

MINUTE_US = 60 * 10**6
LONGEST = "🐺" * MAX_TEXT_LENGTH


def mail(mail_id, sender=1, text="Hail", alliance=None):
    return Mail(mail_id, sender, "Sender", None if alliance else 9, alliance, "To", "S", text, "")


def filled(mails):
    """The mailbox when it first refuses a mail, and why it did."""
    box = Mailbox()
    try:
        for each in mails:
            box = box.receiving(each)
    except ProblemError as error:
        return box, error.problem
    raise AssertionError("it took them all")


@pytest.mark.parametrize(("text", "taken"), [("Hail", 20), (LONGEST, 3)])
def test_one_sender_cannot_shut_others_out(text, taken):
    box, why = filled(mail(number, text=text) for number in range(1, 99))
    assert (len(box.inbox), why.code) == (taken, "mailbox_full")
    assert len(box.receiving(mail(99, sender=2, text=text)).inbox) == taken + 1


@pytest.mark.parametrize(("text", "taken"), [("Hail", 200), (LONGEST, 12)])
def test_only_mail_that_has_been_read_makes_room(text, taken):
    box, _ = filled(mail(number, number, text) for number in range(1, 999))
    assert len(box.inbox) == taken
    assert len(msgspec.json.encode(box.inbox)) <= mailbox.MAX_INBOX_BYTES

    box = box.having_read(5).having_read(7).receiving(mail(999, 1, text))

    assert {*range(1, taken + 1), 999} - {each.id for each in box.inbox} == {5}


@pytest.mark.parametrize(("alliance", "most"), [(None, 30), (7, 5)])
def test_sending_is_limited_by_the_hour_but_a_retry_is_free(alliance, most):
    box = Mailbox()
    for minute in range(most):
        box = box.sending(mail(minute * MINUTE_US, alliance=alliance), str(minute), True)
    late = mail(59 * MINUTE_US, alliance=alliance)

    with pytest.raises(ProblemError) as refused:
        box.sending(late, "new", True)

    assert (refused.value.problem.code, refused.value.problem.retry_after_s) == ("rate_limited", 61)
    assert box.sending(late, "0", True) == box
    assert box.sending(mail(60 * MINUTE_US, alliance=alliance), "new", True) != box
