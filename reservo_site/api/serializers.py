"""The shapes of the API's requests and answers."""

from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from agents.tools import plain_schema
from reservo_site.api.base import Row
from reservo_site.bookings.action import action_of, registry
from reservo_site.bookings.availability.series import MOST_DATES
from reservo_site.bookings.guests import LONGEST_ADDRESS
from reservo_site.bookings.models import Booking, Policy, Proposal, Room, Wait
from reservo_site.bookings.pricing.extras import MOST_OF_ONE
from reservo_site.bookings.space.policies import policy_text
from reservo_site.chat.intake import LONGEST_MESSAGE
from reservo_site.chat.models import Conversation, StaffReply, Turn
from reservo_site.common.text import one_line
from reservo_site.concierge.capability import fact_types
from reservo_site.concierge.redaction import member_runs

Plain = serializers.Serializer[Any]


class Instant(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not 1970 < moment.year < 3000:
            raise serializers.ValidationError(_("That year is out of range."))
        return moment


class StaySerializer(Plain):
    room = serializers.CharField(max_length=100, help_text="The room's name.")
    start = Instant()
    end = Instant()


class TitleAndGuestsSerializer(Plain):
    title = serializers.CharField(max_length=200, required=False, allow_blank=True)
    guests = serializers.ListField(
        child=serializers.CharField(max_length=LONGEST_ADDRESS),
        required=False,
        max_length=1000,
        help_text="Mail addresses.",
    )
    extras = serializers.DictField(
        child=serializers.IntegerField(min_value=0, max_value=MOST_OF_ONE),
        required=False,
        help_text="Quantities by slug.",
    )

    def validate_title(self, value: str) -> str:
        return one_line(value)


class NewBookingSerializer(StaySerializer, TitleAndGuestsSerializer):
    pass


class SeriesSerializer(NewBookingSerializer):
    """`start` and `end` give the hours, and the day from which the series runs. It needs `count` or `until`."""

    unit = serializers.ChoiceField(["day", "week", "month"], default="week")
    every = serializers.IntegerField(min_value=1, max_value=52, default=1)
    weekdays = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=6), default=list, max_length=7, help_text="Monday is 0."
    )
    nth = serializers.ChoiceField(
        [1, 2, 3, 4, 5, -1], default=None, allow_null=True, help_text="Which such weekday of the month."
    )
    count = serializers.IntegerField(min_value=1, max_value=MOST_DATES, default=None, allow_null=True)
    until = serializers.DateField(default=None, allow_null=True, help_text="Inclusive.")
    skip = serializers.ListField(child=serializers.DateField(), default=list, max_length=MOST_DATES)

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if not (given["count"] or given["until"]):
            raise serializers.ValidationError({"count": _("A series needs a count or a last date.")})
        return given


class ErrorSerializer(Plain):
    detail = serializers.CharField()
    code = serializers.CharField()
    reason = serializers.CharField(required=False, help_text="Which rule of booking was broken.")
    alternatives = StaySerializer(many=True, required=False)


class RoomSerializer(serializers.ModelSerializer[Room]):
    equipment = serializers.ListField(source="equipment.all", child=serializers.CharField())

    class Meta:
        model = Room
        fields = ["id", "name", "seats", "equipment", "rate_cents", "half_day_cents", "day_cents"]


class PolicySerializer(serializers.ModelSerializer[Policy]):
    title = serializers.CharField(source="__str__")
    text = serializers.SerializerMethodField()

    class Meta:
        model = Policy
        fields = ["slug", "title", "text"]

    def get_text(self, policy: Policy) -> str:
        return policy_text(policy)


class AvailabilityQuerySerializer(Plain):
    date = serializers.DateField()
    room = serializers.CharField(max_length=100, required=False)


class AvailabilitySerializer(Plain):
    room = serializers.CharField()
    date = serializers.DateField()
    free = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))


class SearchQuerySerializer(Plain):
    minutes = serializers.IntegerField(min_value=1)
    first = serializers.DateField(default=None, help_text="Today, if left out.")
    last = serializers.DateField(default=None, help_text="The horizon, if left out.")
    not_before = serializers.TimeField(default=None)
    not_after = serializers.TimeField(default=None)
    room = serializers.CharField(max_length=100, required=False)
    people = serializers.IntegerField(min_value=1, max_value=10_000, default=1)
    cheapest = serializers.BooleanField(default=False)


class LineSerializer(Plain):
    kind = serializers.CharField()
    amount_cents = serializers.IntegerField()

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "label": serializers.CharField()}  # `label` is taken on the class.


class PriceSerializer(Plain):
    price_cents = serializers.IntegerField(source="price.price_cents")
    included_minutes = serializers.IntegerField(source="price.included_minutes")
    extras = serializers.DictField(source="price.extras", child=serializers.IntegerField())
    breakdown = LineSerializer(source="price.lines", many=True)


class OptionSerializer(StaySerializer, PriceSerializer):
    pass


class SearchSerializer(Plain):
    options = OptionSerializer(many=True, help_text="The best first.")
    nearest = OptionSerializer(many=True, help_text="Outside the window, if there are no options.")


class QuoteQuerySerializer(Plain):
    room = serializers.CharField(max_length=100, required=False)
    tier = serializers.CharField(max_length=100, required=False)
    minutes = serializers.IntegerField(min_value=1, default=60)
    start = Instant(default=None, help_text="With it, rate periods and included time count.")
    extras = serializers.RegexField(
        r"^[\w-]+:[0-9]{1,4}(,[\w-]+:[0-9]{1,4})*$",
        required=False,
        max_length=1000,
        help_text="As in coffee:6,lunch:4.",
    )

    def validate_extras(self, text: str) -> dict[str, int]:
        return {slug: int(quantity) for slug, quantity in (pair.split(":") for pair in text.split(","))}


class QuoteSerializer(PriceSerializer):
    room = serializers.CharField()
    tier = serializers.CharField(source="plan")
    minutes = serializers.IntegerField()


class StoredStaySerializer(serializers.ModelSerializer[Row]):
    room = serializers.CharField()
    start = serializers.DateTimeField(source="starts_at")
    end = serializers.DateTimeField(source="ends_at")
    guests = serializers.ListField(child=serializers.CharField())
    extras = serializers.DictField(child=serializers.IntegerField())


class BookingSerializer(StoredStaySerializer[Booking]):
    free_until = serializers.DateTimeField()
    breakdown = LineSerializer(source="lines", many=True)
    checked_in = serializers.BooleanField()

    class Meta:
        model = Booking
        fields = [
            *("id", "room", "start", "end", "price_cents", "fee_cents", "status", "title", "guests", "free_until"),
            *("included_minutes", "lost_minutes", "extras", "breakdown", "awaits_approval", "checked_in"),
        ]
        extra_kwargs = {"status": {"help_text": "`confirmed` holds the room, also while `awaits_approval` is true."}}


class WaitSerializer(StoredStaySerializer[Wait]):
    class Meta:
        model = Wait
        fields = ["id", "room", "start", "end", "title", "guests", "extras"]


class ProposalSerializer(serializers.ModelSerializer[Proposal]):
    status = serializers.ChoiceField(Proposal.Status.choices, source="current_status")
    action = serializers.ChoiceField([(name, action.label) for name, action in registry().items()])
    room = serializers.CharField(allow_null=True)
    start = serializers.DateTimeField(source="starts_at", allow_null=True)
    end = serializers.DateTimeField(source="ends_at", allow_null=True)
    count = serializers.IntegerField()
    needs_approval = serializers.SerializerMethodField()
    guests = serializers.ListField(child=serializers.CharField())
    dates = serializers.ListField(child=serializers.DateField())
    free_until = serializers.DateTimeField(allow_null=True)
    extras = serializers.DictField(child=serializers.IntegerField())
    breakdown = LineSerializer(source="lines", many=True)

    class Meta:
        model = Proposal
        fields = [
            *("id", "status", "action", "room", "start", "end", "count", "price_cents", "fee_cents"),
            *("dates", "title", "guests", "booking", "free_until", "expires_at", "is_offer"),
            *("included_minutes", "lost_minutes", "extras", "breakdown", "needs_approval"),
        ]

    def get_needs_approval(self, proposal: Proposal) -> bool:
        return action_of(proposal).needs_approval

    def to_representation(self, instance: Proposal) -> dict[str, Any]:
        return action_of(instance).particulars | super().to_representation(instance)


class DeclinedProposalSerializer(ProposalSerializer):
    detail = serializers.SerializerMethodField(help_text="Empty, unless it was too late to decline.")

    class Meta(ProposalSerializer.Meta):
        fields = [*ProposalSerializer.Meta.fields, "detail"]

    def get_detail(self, proposal: Proposal) -> str:
        is_too_late = proposal.status == Proposal.Status.CONFIRMED
        return _("That was already confirmed, so declining it has changed nothing.") if is_too_late else ""


class SkippedSerializer(Plain):
    date = serializers.DateField(source="day")
    reason = serializers.CharField(source="refusal.reason")
    detail = serializers.CharField(source="refusal.message")


class ProposedSeriesSerializer(Plain):
    proposal = ProposalSerializer()
    skipped = SkippedSerializer(many=True)


class ConversationSerializer(serializers.ModelSerializer[Conversation]):
    class Meta:
        model = Conversation
        fields = read_only_fields = ["id", "title", "created_at", "updated_at"]


class HandoffSerializer(Plain):
    sender = serializers.CharField()
    receiver = serializers.CharField()
    reason = serializers.CharField()
    task = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return {**super().get_fields(), "context": serializers.DictField()}  # `context` is taken on the class.


class RunSerializer(Plain):
    agent = serializers.CharField()
    task = serializers.CharField()
    history = serializers.ListField(child=serializers.DictField())
    handoff = HandoffSerializer(allow_null=True)
    duration_ms = serializers.FloatField()
    failed = serializers.BooleanField()


@extend_schema_serializer(many=False)
class TraceSerializer(Plain):
    """Of a turn. One that code settled, such as a plain yes, has no runs and cost no model call."""

    pattern = serializers.CharField(source="trace.pattern", default="direct")
    model_calls = serializers.IntegerField(source="trace.model_calls", default=0)
    handoff_bytes = serializers.IntegerField(source="trace.handoff_bytes", default=0)
    model = serializers.CharField(source="trace.model", default="")
    fallback = serializers.CharField(source="trace.fallback", default="", help_text="Why the built-in engine stood in.")
    runs = serializers.SerializerMethodField()

    @extend_schema_field(RunSerializer(many=True))
    def get_runs(self, turn: Turn) -> list[dict[str, Any]]:
        return member_runs(turn.trace)


class StaffReplySerializer(serializers.ModelSerializer[StaffReply]):
    class Meta:
        model = StaffReply
        fields = ["text", "created_at"]


@extend_schema_field({"oneOf": [{"title": kind.__name__, **plain_schema(kind)} for kind in fact_types()]})
class FactField(serializers.DictField):
    pass


class TurnSerializer(serializers.ModelSerializer[Turn]):
    url = serializers.HyperlinkedIdentityField("api:turn-detail")
    facts = serializers.ListField(child=FactField())
    progress = serializers.ListField(child=serializers.DictField())
    proposals = ProposalSerializer(many=True)
    trace = TraceSerializer(source="*")
    staff_replies = StaffReplySerializer(source="replies", many=True)

    class Meta:
        model = Turn
        fields = [
            *("id", "status", "text", "language", "answer", "facts", "proposals", "trace"),
            *("url", "conversation", "progress", "staff_replies", "created_at"),
        ]


class MessageSerializer(Plain):
    text = serializers.CharField(max_length=LONGEST_MESSAGE)


class RatingSerializer(Plain):
    feedback = serializers.ChoiceField(Turn.Feedback.choices)
    comment = serializers.CharField(max_length=1000, required=False, allow_blank=True)
