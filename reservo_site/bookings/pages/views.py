from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings import proposals
from reservo_site.bookings.calendars import as_calendar
from reservo_site.bookings.forms import (
    NewBookingForm,
    SearchForm,
    StayForm,
    TitleAndGuestsForm,
    day_from,
    entered_stay,
    form_values,
)
from reservo_site.bookings.grid import day_grid
from reservo_site.bookings.ledger import next_month, previous_month, statement_for
from reservo_site.bookings.models import Booking, Proposal, Room
from reservo_site.bookings.pricing import cancellation_fee_cents, plan_of, quote_room
from reservo_site.bookings.queries import upcoming_bookings
from reservo_site.bookings.refusals import Refusal, TermsChanged
from reservo_site.bookings.rooms import bookable_rooms, with_seats_for
from reservo_site.bookings.search import Window, free_stays, nearest_outside
from reservo_site.common import formats

PAST_A_PAGE = 20
FEED_HISTORY = timedelta(days=90)


@login_required
@require_GET
def my_bookings(request: HttpRequest) -> HttpResponse:
    member, now = signed_in(request), timezone.now()
    upcoming = [(b, cancellation_fee_cents(booking=b, now=now)) for b in upcoming_bookings(member=member, now=now)]
    past = member.bookings.exclude(status=Booking.Status.CONFIRMED, ends_at__gt=now).select_related("room")
    page = Paginator(past.prefetch_related("events").order_by("-starts_at", "-id"), PAST_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "bookings/list.html", {"upcoming": upcoming, "page": page, "now": now})


@login_required
@require_GET
def rooms(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    grid = day_grid(day_from(request.GET.get("date"), now=now), now=now)
    form = SearchForm(initial={"first": max(grid.day, formats.local(now).date())})
    return render(request, "bookings/rooms.html", {"grid": grid, "form": form})


@login_required
@require_GET
def find(request: HttpRequest) -> HttpResponse:
    form = SearchForm(request.GET or None)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        try:
            context |= _search(signed_in(request), **form.cleaned_data)
        except Refusal as refusal:
            context["refusal"] = refusal.message
    return render(request, "bookings/find.html", context)


def _search(
    member: User, *, minutes: int, room: Room | None, people: int | None, cheapest: bool, **bounds: Any
) -> dict[str, object]:
    now, plan = timezone.now(), plan_of(member)
    rooms, window = with_seats_for(people or 1, [room] if room else bookable_rooms()), Window.between(now=now, **bounds)
    fitting = free_stays(rooms=rooms, window=window, minutes=minutes, now=now, cheapest_first=cheapest)
    stays = fitting or nearest_outside(rooms=rooms, window=window, minutes=minutes, now=now)
    options = [
        (stay, quote_room(room=stay.room, plan=plan, minutes=minutes), urlencode(form_values(stay))) for stay in stays
    ]
    return {"options": options, "nothing_fits": not fitting}


@login_required
def book(request: HttpRequest) -> HttpResponse:
    form = NewBookingForm(request.POST or None, initial=request.GET.dict())

    def propose() -> Proposal:
        stay, title, guests = entered_stay(form.cleaned_data), form.cleaned_data["title"], form.cleaned_data["guests"]
        return proposals.propose_booking(
            member=signed_in(request), stays=[stay], title=title, guests=guests, now=timezone.now()
        )

    return _ask(request, form, propose, heading=_("Book a room"))


@login_required
def move(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    form = StayForm(request.POST or None, initial=form_values(booking.stay))

    def propose() -> Proposal:
        stay = entered_stay(form.cleaned_data, current=booking.stay)
        return proposals.propose_move(booking=booking, stay=stay, now=timezone.now())

    return _ask(request, form, propose, heading=_("Change a booking"), booking=booking)


@login_required
def edit(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    form = TitleAndGuestsForm(request.POST or None, initial={"title": booking.title, "guests": booking.guests})

    def propose() -> Proposal:
        return proposals.propose_edit(booking=booking, now=timezone.now(), **form.cleaned_data)

    return _ask(request, form, propose, heading=_("Title and guests"), booking=booking, button=_("Check and confirm"))


def _ask(request: HttpRequest, form: Form, propose: Callable[[], Proposal], **more: object) -> HttpResponse:
    context = {"form": form, "form_address": request.path, **more}
    if form.is_valid():
        try:
            return _show(propose())
        except Refusal as refusal:
            title, guests = form.cleaned_data.get("title", ""), form.cleaned_data.get("guests", [])
            context |= {"refusal": refusal.message, **_alternatives(refusal, title, guests)}
    return render(request, "bookings/stay_form.html", context)


def _alternatives(refusal: Refusal, title: str, guests: list[str]) -> dict[str, object]:
    kept = {"title": title, "guests": ", ".join(guests)}
    return {"alternatives": [(stay, form_values(stay) | kept) for stay in refusal.alternatives]}


def _show(proposal: Proposal) -> HttpResponse:
    proposal.save()
    return redirect("bookings:proposal", proposal.pk)


@login_required
@require_POST
def cancel(request: HttpRequest, booking_id: int) -> HttpResponse:
    booking = get_object_or_404(signed_in(request).bookings, pk=booking_id)
    try:
        return _show(proposals.propose_cancellation(booking=booking, now=timezone.now()))
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("bookings:list")


@login_required
@never_cache
def proposal(request: HttpRequest, proposal_id: int) -> HttpResponse:
    shown, now = get_object_or_404(signed_in(request).proposals, pk=proposal_id), timezone.now()
    context: dict[str, object] = {"proposal": shown}
    if request.POST.get("answer") == "no":
        proposals.close_proposals([shown])
        return redirect("bookings:list")
    if request.POST.get("answer") == "yes" and shown.status != Proposal.Status.CONFIRMED:
        try:
            proposals.confirm_proposal(proposal=shown, now=now)
        except Refusal as refusal:
            messages.error(request, refusal.message)
            if isinstance(refusal, TermsChanged):
                with suppress(Refusal):
                    return _show(proposals.propose_again(shown, now=now))
            shown.refresh_from_db()
            address = (
                reverse("bookings:move", args=[shown.booking_id]) if shown.booking_id else reverse("bookings:book")
            )
            context |= {"form_address": address, **_alternatives(refusal, shown.title, shown.guests)}
        else:
            done = {
                "book": _("Booked: %(stay)s"),
                "move": _("Moved: %(stay)s"),
                "cancel": _("Cancelled: %(stay)s"),
                "edit": _("Changed: %(stay)s"),
            }
            messages.success(request, done[shown.action] % {"stay": shown.stays[0]})
            return redirect("bookings:list")
    return render(request, "bookings/proposal.html", context)


@login_required
@require_GET
def statement(request: HttpRequest) -> HttpResponse:
    month = day_from(request.GET.get("month"), now=timezone.now())
    context = {"previous": previous_month(month), "next": next_month(month)}
    return render(
        request,
        "bookings/statement.html",
        {"statement": statement_for(member=signed_in(request), month=month), **context},
    )


@require_GET
@never_cache
def feed(request: HttpRequest, key: str) -> HttpResponse:
    member, now = get_object_or_404(User, feed_key=key, is_active=True), timezone.now()
    bookings = member.bookings.filter(ends_at__gt=now - FEED_HISTORY).select_related("room").order_by("starts_at")
    return HttpResponse(as_calendar(bookings, now=now), content_type="text/calendar; charset=utf-8")
