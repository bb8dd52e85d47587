"""Against a real SMTP server on loopback."""

import email
import email.policy
from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller

from reservo_site.bookings.models import Room
from reservo_site.mail.models import Mail
from reservo_site.mail.outbox import deliver_mail, queue_mail
from tests.support.processes import free_port
from tests.support.space import NOW, book


class Mailbox:
    def __init__(self, port):
        self.messages, self.server = [], Controller(self, hostname="127.0.0.1", port=port)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("gone"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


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
    assert [part.get_content_type() for part in message.iter_attachments()] == ["text/calendar"]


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
