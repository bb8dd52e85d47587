"""The member's places on the waitlist."""

from django.db.models import QuerySet
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from reservo_site.accounts.credentials import signed_in
from reservo_site.api import serializers
from reservo_site.api.base import OwnViewSet, validated
from reservo_site.bookings.actions.wait import join_waitlist
from reservo_site.bookings.models import Wait
from reservo_site.bookings.rooms import find_room
from reservo_site.bookings.stays import Stay
from reservo_site.bookings.waitlist.places import leave_waitlist


class WaitViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, OwnViewSet[Wait]):
    """The member's places on the waitlist. An offer of one is among their proposals."""

    queryset: QuerySet[Wait] = Wait.objects.select_related("room")
    serializer_class = serializers.WaitSerializer

    def get_queryset(self) -> QuerySet[Wait]:
        return super().get_queryset() & Wait.objects.open(timezone.now())

    @extend_schema(request=serializers.NewBookingSerializer, responses={201: serializers.WaitSerializer})
    def create(self, request: Request) -> Response:
        """Wait for a stay that is taken: this call is the member's yes. One that is free is a 400."""
        given = validated(serializers.NewBookingSerializer, request.data)
        stay = Stay(find_room(given.pop("room")), given.pop("start"), given.pop("end"))
        wait = join_waitlist(member=signed_in(request), stay=stay, now=timezone.now(), **given)
        return Response(self.get_serializer(wait).data, 201)

    def perform_destroy(self, instance: Wait) -> None:
        leave_waitlist(wait=instance, now=timezone.now())
