"""The addresses to which an answer's buttons post."""

import hashlib

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.bookings.models import Proposal
from reservo_site.chat import buttons
from reservo_site.chat.models import Turn
from reservo_site.chat.views import own_turn, show_turn


@login_required
@require_POST
def settle(request: HttpRequest, turn_id: int, proposal_id: int, *, agree: bool) -> HttpResponse:
    turn = own_turn(request, turn_id)
    press = buttons.press_confirm if agree else buttons.press_decline
    return show_turn(request, press(turn, get_object_or_404(turn.proposals, pk=proposal_id), now=timezone.now()))


@login_required
@require_POST
def confirm_all(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if not turn.proposals.exists():
        raise Http404
    return show_turn(request, buttons.press_confirm_all(turn, now=timezone.now()))


@login_required
@require_POST
def check_again(request: HttpRequest, turn_id: int, proposal_id: int) -> HttpResponse:
    turn, now = own_turn(request, turn_id), timezone.now()
    expired = signed_in(request).proposals.filter(expires_at__lt=now).exclude(status=Proposal.Status.CONFIRMED)
    return show_turn(request, buttons.press_check_again(turn, get_object_or_404(expired, pk=proposal_id), now=now))


@login_required
@require_POST
def pick(request: HttpRequest, turn_id: int, number: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if number >= len(buttons.alternatives_in(turn)):
        raise Http404
    return show_turn(request, buttons.press_alternative(turn, number, key=_key(request, turn), now=timezone.now()))


@login_required
@require_POST
def cancel(request: HttpRequest, turn_id: int, booking_id: int) -> HttpResponse:
    turn, booking = own_turn(request, turn_id), get_object_or_404(signed_in(request).bookings, pk=booking_id)
    return show_turn(request, buttons.press_cancel(turn, booking, now=timezone.now()))


@login_required
@require_POST
def wait(request: HttpRequest, turn_id: int, number: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if number >= len(buttons.refusals_in(turn)):
        raise Http404
    return show_turn(request, buttons.press_wait(turn, number, now=timezone.now()))


@login_required
@require_POST
def leave(request: HttpRequest, turn_id: int, number: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if number >= len(buttons.waits_in(turn)):
        raise Http404
    return show_turn(request, buttons.press_leave(turn, number, now=timezone.now()))


@login_required
@require_POST
def ask_for_person(request: HttpRequest, turn_id: int) -> HttpResponse:
    return show_turn(request, buttons.press_ask_for_person(own_turn(request, turn_id), now=timezone.now()))


@login_required
@require_POST
def settle_card(request: HttpRequest, turn_id: int, action: str, *, agree: bool) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if not turn.proposals.filter(action=action).exists():
        raise Http404
    return show_turn(request, buttons.press_card(turn, action, agree=agree, now=timezone.now()))


@login_required
@require_POST
def make_request(request: HttpRequest, turn_id: int, number: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if number >= len(buttons.requests_in(turn)):
        raise Http404
    return show_turn(request, buttons.press_request(turn, number, key=_key(request, turn), now=timezone.now()))


@login_required
@require_POST
def pass_on(request: HttpRequest, turn_id: int) -> HttpResponse:
    turn = own_turn(request, turn_id)
    if not buttons.offers_reception(turn):
        raise Http404
    return show_turn(request, buttons.press_pass_on(turn, now=timezone.now()))


def _key(request: HttpRequest, turn: Turn) -> str:
    return hashlib.sha256(f"{turn.pk}{request.POST.get('key')}".encode()).hexdigest()
