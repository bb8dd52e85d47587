"""Conversations, turns and traces."""

from typing import Any

from django.db.models import Prefetch, QuerySet, prefetch_related_objects
from django.utils import timezone
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from reservo_site.accounts.credentials import signed_in
from reservo_site.api import serializers
from reservo_site.api.authentication import is_assistants
from reservo_site.api.base import OwnViewSet, validated
from reservo_site.api.pagination import OldestFirst
from reservo_site.bookings.models import Proposal
from reservo_site.chat import dispatch
from reservo_site.chat.buttons import give_feedback
from reservo_site.chat.enquiries import choose_listener, mark_seen
from reservo_site.chat.intake import accept_message
from reservo_site.chat.models import Conversation, Turn
from reservo_site.chat.running import stop_turn

PROPOSALS = Prefetch("proposals", Proposal.objects.select_related("room"))
RELATED = ("trace__runs__handoff", PROPOSALS, "replies")
TURNS = Turn.objects.select_related("trace").prefetch_related(*RELATED)
HEADERS = [
    OpenApiParameter("Prefer", location="header", description="`respond-async` answers 202 at once."),
    OpenApiParameter("Idempotency-Key", location="header", description="A retry with the same key runs once."),
]


class ConversationViewSet(mixins.ListModelMixin, OwnViewSet[Conversation]):
    queryset: QuerySet[Conversation] = Conversation.objects.all()
    serializer_class = serializers.ConversationSerializer

    @extend_schema(request=serializers.ConversationSerializer, responses={201: serializers.ConversationSerializer})
    def create(self, request: Request) -> Response:
        validated(serializers.ConversationSerializer, request.data)
        return Response(self.get_serializer(signed_in(request).conversations.create()).data, 201)

    @extend_schema(request=None, responses={204: None})
    @action(methods=["post"], detail=True)
    def assistant(self, request: Request, pk: int) -> Response:
        """Go back to the assistant, from a conversation that is with staff."""
        choose_listener(self.get_object(), staff=False)
        return Response(status=204)

    @extend_schema(responses=serializers.TurnSerializer(many=True))
    @action(detail=True, serializer_class=serializers.TurnSerializer, pagination_class=OldestFirst)
    def turns(self, request: Request, pk: int) -> Response:
        turns: QuerySet[Any] = TURNS.filter(conversation=self.get_object())
        page = self.paginate_queryset(turns)
        if not is_assistants(request.auth):
            mark_seen(page or [])
        return self.get_paginated_response(self.get_serializer(page, many=True).data)

    @extend_schema(
        request=serializers.MessageSerializer,
        responses={201: serializers.TurnSerializer, 202: serializers.TurnSerializer},
        parameters=HEADERS,
    )
    @turns.mapping.post
    def send(self, request: Request, pk: int) -> Response:
        """Send a message. A 202 has the turn as it stands, and its `url` to poll."""
        conversation, now = self.get_object(), timezone.now()
        text = validated(serializers.MessageSerializer, request.data)["text"]
        key = request.headers.get("Idempotency-Key", "")
        dispatch.recover_turns(now=now, conversation=conversation)
        turn, is_new = accept_message(member=signed_in(request), conversation=conversation, text=text, key=key, now=now)
        waits = "respond-async" not in request.headers.get("Prefer", "").lower()
        if is_new and not waits:
            dispatch.start(turn)
        if waits and (answered := dispatch.run_to_the_end(turn, is_new=is_new)):
            prefetch_related_objects([turn := answered], PROPOSALS)
        else:
            turn = TURNS.get(pk=turn.pk)
        body = self.get_serializer(turn).data
        return Response(body, 201 if waits and turn.is_finished else 202, headers={"Location": body["url"]})


class TurnViewSet(OwnViewSet[Turn]):
    queryset: QuerySet[Turn] = Turn.objects.select_related("trace")
    serializer_class = serializers.TurnSerializer

    def get_object(self) -> Turn:
        turn, now = super().get_object(), timezone.now()
        if turn.lease_until and turn.lease_until < now:
            dispatch.recover_turns(now=now, conversation=turn.conversation)
        if turn.is_finished:  # Most polls find it unfinished, with nothing more to fetch.
            prefetch_related_objects([turn], *RELATED)
        return turn

    def retrieve(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        if (turn := self.get_object()).is_finished and not is_assistants(request.auth):
            mark_seen([turn])
        return Response(self.get_serializer(turn).data)

    @action(detail=True, serializer_class=serializers.TraceSerializer)
    def trace(self, request: Request, pk: int) -> Response:
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def stop(self, request: Request, pk: int) -> Response:
        """Stop a turn that is still running. One that has finished stays as it is."""
        stop_turn(self.get_object())
        return Response(self.get_serializer(self.get_object()).data)

    @extend_schema(request=serializers.RatingSerializer, responses={204: None})
    @action(methods=["post"], detail=True)
    def feedback(self, request: Request, pk: int) -> Response:
        give_feedback(self.get_object(), **validated(serializers.RatingSerializer, request.data))
        return Response(status=204)
