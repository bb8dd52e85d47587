"""Against a real SMTP server on loopback."""

import email
import email.policy
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from icalendar import Calendar

from reservo_site import environment
from reservo_site.bookings import actions
from reservo_site.bookings.models import Room
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import deliver_mail, queue_mail
from tests.support.processes import free_port
from tests.support.space import NOW, book
from tests.support.troubles import BOTH, where_shown


class Mailbox:
    def __init__(self, port):
        self.messages, self.server = [], Controller(self, hostname="127.0.0.1", port=port)
        self.refusals = {}  # By command.

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return self.refusals.get("RCPT", "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return self.refusals.get("DATA", "250 OK")


@pytest.fixture
def mailbox(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    box = Mailbox(settings.EMAIL_PORT)
    yield box
    box.server.stop()


def test_a_server_that_is_down_blocks_no_booking_and_loses_no_mail(mailbox, pro):
    pro.language = "es"
    book(pro, "Focus", "03-03 10:00", "11:00")
    assert deliver_mail(now=NOW) == 0
    mailbox.server.start()
    assert [deliver_mail(now=NOW + timedelta(minutes=minutes)) for minutes in (0, 2, 60)] == [0, 1, 0]
    (message,) = mailbox.messages
    assert "miércoles 3 de marzo, 10:00–11:00" in message["Subject"]
    assert "20,00" in message.get_body().get_content()
    assert [part.get_filename() for part in message.iter_attachments()] == ["booking.ics"]


def test_a_rejected_address_holds_up_nobody_else(mailbox, space):
    mailbox.server.start()
    for address in ("gone@example.com", "here@example.com"):
        queue_mail(recipient=address, subject="Hello", body="Hello")
    assert deliver_mail(now=NOW) == 1
    assert list(Mail.objects.order_by("id").values_list("status", flat=True)) == ["rejected", "sent"]


def test_a_line_break_in_a_name_adds_no_header(mailbox, pro):
    mailbox.server.start()
    Room.objects.filter(name="Focus").update(name="Focus\nBcc: spy@example.com")
    book(pro, "Focus\nBcc: spy@example.com", "03-03 10:00", "11:00")
    deliver_mail(now=NOW)
    assert (mailbox.messages[0]["Bcc"], mailbox.messages[0]["To"]) == (None, "pro@example.com")


@pytest.mark.parametrize("name", ["Acme Coworking, S.L.", '"Acme Coworking, S.L."', "Café (Ático): salas; 2ª"])
def test_the_senders_name_may_hold_any_punctuation(mailbox, space, settings, monkeypatch, name):
    mailbox.server.start()
    monkeypatch.setenv("RESERVO_MAIL_FROM", f"{name} <a@example.com>")
    settings.DEFAULT_FROM_EMAIL = environment.sender("RESERVO_MAIL_FROM", "")
    queue_mail(recipient="here@example.com", subject="Hello", body="Hello")
    deliver_mail(now=NOW)
    (sender,) = mailbox.messages[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name.strip('"'), "a@example.com")


@pytest.mark.parametrize(
    ("command", "reply", "statuses"),
    [
        ("RCPT", "554 5.7.1 Relay access denied", ["waiting", "given_up"]),
        ("RCPT", "550 relay not permitted", ["waiting", "given_up"]),
        ("RCPT", "550 5.1.1 No such user", ["rejected", "rejected"]),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown", ["waiting", "given_up"]),
        ("RCPT", "550 5.4.5 Daily user sending limit exceeded", ["waiting", "given_up"]),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", ["waiting", "given_up"]),
        ("DATA", "554 Message rejected: Email address is not verified", ["waiting", "given_up"]),
        ("DATA", "550 5.7.60 SMTP; Client does not have permissions to send as this sender", ["waiting", "given_up"]),
        ("DATA", "554 5.2.252 SendAsDenied", ["waiting", "given_up"]),
        ("DATA", "550 5.1.1 No such user", ["rejected", "rejected"]),
        ("DATA", "552 5.3.4 Message too big", ["rejected", "rejected"]),
        ("DATA", "554 5.6.0 Malformed message", ["rejected", "rejected"]),
        ("DATA", "451 Try later", ["waiting", "given_up"]),
    ],
)
def test_a_refusal_is_shown_and_is_not_retried_for_ever(mailbox, office, command, reply, statuses):
    mailbox.server.start()
    mailbox.refusals[command] = reply
    queue_mail(recipient="here@example.com", subject="Hello", body="Hello")
    for days, status in zip((0, 6), statuses, strict=True):
        deliver_mail(now=NOW + timedelta(days=days))
        assert (Mail.objects.get().status, where_shown(reply, office)) == (status, BOTH)


def test_mail_waits_for_a_bad_sender_to_be_mended(mailbox, space, settings):
    mailbox.server.start()
    settings.DEFAULT_FROM_EMAIL = "a@example.com, b@example.com"
    queue_mail(recipient="here@example.com", subject="Hello", body="Hello")
    assert deliver_mail(now=NOW) == 0
    settings.DEFAULT_FROM_EMAIL = "a@example.com"
    assert deliver_mail(now=NOW + timedelta(hours=1)) == 1


def test_a_calendar_is_an_alternative_to_the_text_and_names_its_method_and_organizer(mailbox, pro, settings):
    mailbox.server.start()
    settings.DEFAULT_FROM_EMAIL = '"Acme, S.L." <a@example.com>'
    actions.cancel_booking(booking=book(pro, "Focus", "03-03 10:00", "11:00", title="Diseño"), by=pro, now=NOW)
    deliver_mail(now=NOW)
    for message, method in zip(mailbox.messages, ["PUBLISH", "CANCEL"], strict=True):
        alternatives, file = message.iter_parts()
        *_, part = parts = list(alternatives.iter_parts())
        assert alternatives.get_content_type() == "multipart/alternative"
        assert [one.get_content_type() for one in parts] == ["text/plain", "text/html", "text/calendar"]
        assert file.get_content().decode().splitlines() == part.get_content().splitlines()
        calendar = Calendar.from_ical(part.get_content())
        assert (part.get_param("method"), calendar["method"], part["Content-Disposition"]) == (method, method, None)
        assert [(event["organizer"], event["summary"]) for event in calendar.events] == [
            ("mailto:a@example.com", "Diseño")
        ]


def test_with_no_server_mail_waits_whole_and_staff_are_told_why(mailbox, office, settings):
    mailbox.server.start()
    settings.MAIL_IS_HELD = True
    queue_mail(recipient="here@example.com", subject="Hello", body="A link")
    assert deliver_mail(now=NOW + timedelta(days=30)) == 0
    assert list(Mail.objects.values_list("status", "body", "attempts")) == [("waiting", "A link\n", 0)]
    assert where_shown("No mail server is set", office) == BOTH
    settings.MAIL_IS_HELD = False
    assert deliver_mail(now=NOW + timedelta(days=30)) == 1


def subjects(mailbox):
    return [message["Subject"].split(",")[0].strip() for message in mailbox.messages]


def test_mail_about_one_booking_arrives_in_order_and_holds_up_no_other(mailbox, pro):
    booking = book(pro, "Focus", "03-03 10:00", "11:00")
    assert deliver_mail(now=NOW) == 0
    mailbox.server.start()
    actions.cancel_booking(booking=booking, by=pro, now=NOW)
    book(pro, "Studio", "03-04 10:00", "11:00")
    assert [deliver_mail(now=NOW + timedelta(minutes=minutes)) for minutes in (0, 2)] == [1, 2]
    assert subjects(mailbox) == ["Booked: Studio", "Booked: Focus", "Cancelled: Focus"]


def test_trying_again_sends_nothing_that_a_later_mail_has_outdated(mailbox, pro, office):
    mailbox.server.start()
    mailbox.refusals["RCPT"] = "550 5.1.1 No such user"
    booking = book(pro, "Focus", "03-03 10:00", "11:00")
    book(pro, "Studio", "03-04 10:00", "11:00")
    deliver_mail(now=NOW)
    mailbox.refusals.clear()
    actions.cancel_booking(booking=booking, by=pro, now=NOW)
    deliver_mail(now=NOW)
    everything = list(Mail.objects.values_list("pk", flat=True))
    office.post("/admin/mail/mail/", {"action": "send_again", "_selected_action": everything})
    deliver_mail(now=NOW)
    assert subjects(mailbox) == ["Cancelled: Focus", "Booked: Studio"]
