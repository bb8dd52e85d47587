from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from reservo_site.bookings.models.booking import Booking
from reservo_site.bookings.models.deadline import free_until, is_in_time
from reservo_site.bookings.models.price import Price, Priced
from reservo_site.bookings.models.room import Room
from reservo_site.bookings.models.stay import Stay
from reservo_site.bookings.models.wait import Wait


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def with_outcome(self) -> Self:
        """For a card, which must not say "Confirmed" of a booking that staff have yet to approve, or have declined."""
        made = Booking.objects.filter(proposals=models.OuterRef("pk"))
        return self.annotate(
            awaits_approval=models.Exists(made.filter(awaits_approval=True)),
            has_a_booking=models.Exists(made.exclude(status=Booking.Status.CANCELLED)),
        )


class Proposal(Priced):
    """A change that waits for its member's yes. It holds no slot, unless it is an offer."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Waiting for your answer")
        CONFIRMED = "confirmed", _("Confirmed")
        DECLINED = "declined", _("Declined")
        REPLACED = "replaced", _("Replaced by a newer proposal")
        EXPIRED = "expired", _("Expired")
        FAILED = "failed", _("No longer possible")

    member = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="proposals")
    action = models.CharField(max_length=40)  # The name of an `Action`.
    payload = models.JSONField(default=dict)  # That action's own fields.
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    # A change that is about no room has none of these three.
    room = models.ForeignKey(Room, models.CASCADE, null=True, related_name="+")
    starts_at = models.DateTimeField(null=True)
    ends_at = models.DateTimeField(null=True)
    # A series' later occurrences, as ISO [start, end] pairs.
    repeats = models.JSONField(default=list)
    title = models.CharField(max_length=200, blank=True)
    guests = models.JSONField(default=list)
    price_cents = models.PositiveBigIntegerField()
    fee_cents = models.PositiveBigIntegerField(default=0)
    free_cancellation_minutes = models.PositiveIntegerField(default=0)
    fee_percent = models.PositiveSmallIntegerField(default=0)
    # The booking to change or cancel, and its version when this was proposed.
    booking = models.ForeignKey(Booking, models.CASCADE, null=True, related_name="+")
    booking_sequence = models.PositiveIntegerField(default=0)
    # What confirming made or changed.
    results = models.ManyToManyField(Booking, related_name="proposals")
    yes_number = models.PositiveIntegerField(default=0)  # Which of its member's yeses confirmed it.
    expires_at = models.DateTimeField()
    # An offer is a `book` that the space proposes unasked, to the waitlist or in place of a booking that it cancelled.
    is_offer = models.BooleanField(default=False)
    wait = models.ForeignKey(Wait, models.CASCADE, null=True, related_name="proposals")  # To leave, or that is offered.
    most_cents = models.PositiveBigIntegerField(null=True)  # What the cancelled booking cost.

    objects = ProposalQuerySet.as_manager()

    prices: Sequence[Price] = ()  # Each stay's, just after pricing. Only their total is stored.

    class Meta:
        indexes = [
            models.Index(fields=["member"], condition=models.Q(is_offer=True), name="offers_by_member"),
            models.Index(fields=["member", "yes_number"], name="yeses_in_order"),
        ]

    def __str__(self) -> str:
        return ": ".join([self.action, *map(str, self.stays[:1])])

    @property
    def stays(self) -> list[Stay]:
        if not (self.room and self.starts_at and self.ends_at):
            return []
        later = [[datetime.fromisoformat(text) for text in pair] for pair in self.repeats]
        return [Stay(self.room, start, end) for start, end in [[self.starts_at, self.ends_at], *later]]

    @property
    def dates(self) -> list[date]:
        return [stay.day for stay in self.stays]

    @property
    def count(self) -> int:
        return 1 + len(self.repeats)

    @property
    def stay(self) -> Stay:
        """The first, of a proposal that is about a room."""
        return self.stays[0]

    @property
    def meeting(self) -> dict[str, Any]:
        return {"title": self.title, "guests": self.guests, "extras": self.extras}

    @property
    def free_until(self) -> datetime | None:
        return self.starts_at and free_until(starts_at=self.starts_at, notice_minutes=self.free_cancellation_minutes)

    @property
    def is_free_to_cancel(self) -> bool:
        return not self.free_until or is_in_time(now=timezone.now(), deadline=self.free_until)

    def status_at(self, now: datetime) -> "Proposal.Status":
        if self.status == self.Status.PENDING and now > self.expires_at:
            return self.Status.EXPIRED
        return self.Status(self.status)

    @property
    def current_status(self) -> "Proposal.Status":
        return self.status_at(timezone.now())
