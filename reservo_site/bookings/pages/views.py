from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from reservo_site.accounts.credentials import signed_in
from reservo_site.accounts.models import User
from reservo_site.bookings import attendance, proposals
from reservo_site.bookings.calendars import as_calendar
from reservo_site.bookings.extras import extras_on_offer
from reservo_site.bookings.forms import (
    NewBookingForm,
    SearchForm,
    StayForm,
    TitleAndGuestsForm,
    day_from,
    entered_stay,
    extras_values,
    form_values,
)
from reservo_site.bookings.included import left_minutes
from reservo_site.bookings.ledger import next_month, previous_month, statements_for
from reservo_site.bookings.models import Booking, Proposal, Room, Space
from reservo_site.bookings.offers import offers_to
from reservo_site.bookings.payers import Payer, company_managed_by, company_of
from reservo_site.bookings.pricing import Pricer, plan_of
from reservo_site.bookings.queries import company_bookings, upcoming_bookings
from reservo_site.bookings.refusals import Refusal, RoomTaken, TermsChanged
from reservo_site.bookings.rooms import bookable_rooms, with_seats_for
from reservo_site.bookings.search import Window, free_stays, nearest_outside
from reservo_site.bookings.signals import turned_away
from reservo_site.bookings.waiting import propose_wait, waits_of
from reservo_site.common import formats

PAST_A_PAGE, COMPANY_PAGE = 20, 50
FEED_HISTORY = timedelta(days=90)


@login_required
@require_GET
def my_bookings(request: HttpRequest) -> HttpResponse:
    member, now = signed_in(request), timezone.now()
    upcoming = upcoming_bookings(member=member, now=now)
    past = member.bookings.exclude(status=Booking.Status.CONFIRMED, ends_at__gt=now).select_related("room")
    page = Paginator(past.prefetch_related("events").order_by("-starts_at", "-id"), PAST_A_PAGE).get_page(
        request.GET.get("page")
    )
    context = {"upcoming": upcoming, "page": page, "now": now, **_allowance(member, formats.local(now).date())}
    context["has_extras"] = bool(extras_on_offer())
    context |= {"waits": waits_of(member=member, now=now), "offers": offers_to(member=member, now=now)}
    space = context["space"] = Space.load()
    context["to_check_in"] = [booking for booking in upcoming if attendance.is_open(booking, space=space, now=now)]
    return render(request, "bookings/list.html", context)


@login_required
@require_GET
def company(request: HttpRequest) -> HttpResponse:
    member, now = signed_in(request), timezone.now()
    if company_managed_by(member) is None:
        raise Http404
    page = Paginator(company_bookings(member=member, now=now), COMPANY_PAGE).get_page(request.GET.get("page"))
    return render(request, "bookings/company.html", {"page": page, **_allowance(member, formats.local(now).date())})


def _allowance(member: User, month: date) -> dict[str, object]:
    left = left_minutes(member=member, month=month)
    return {"plan": plan_of(member), "company": company_of(member), "month": month, "left_minutes": left}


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
    now, pricer = timezone.now(), Pricer.of(Payer.of(member))
    rooms, window = with_seats_for(people or 1, [room] if room else bookable_rooms()), Window.between(now=now, **bounds)
    fitting = free_stays(rooms=rooms, window=window, minutes=minutes, now=now, cheapest_first=cheapest, member=member)
    stays = fitting or nearest_outside(rooms=rooms, window=window, minutes=minutes, now=now, member=member)
    options = [(stay, pricer.price_of(stay), urlencode(form_values(stay))) for stay in stays]
    return {"options": options, "nothing_fits": not fitting}


@login_required
def book(request: HttpRequest) -> HttpResponse:
    form = NewBookingForm(request.POST or None, initial=request.GET.dict())

    def propose() -> Proposal:
        stays = [entered_stay(form.cleaned_data)]
        return proposals.propose_booking(member=signed_in(request), stays=stays, now=timezone.now(), **form.particulars)

    return _ask(request, form, propose, heading=_("Book a room"))


@login_required
def wait(request: HttpRequest) -> HttpResponse:
    form = NewBookingForm(request.POST or None, initial=request.GET.dict())

    def propose() -> Proposal:
        stay = entered_stay(form.cleaned_data)
        return propose_wait(member=signed_in(request), stay=stay, now=timezone.now(), **form.particulars)

    return _ask(request, form, propose, heading=_("Join the waitlist"))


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
    form = TitleAndGuestsForm(
        request.POST or None, initial={"title": booking.title, "guests": booking.guests}, ordered=booking.extras
    )

    def propose() -> Proposal:
        return proposals.propose_edit(booking=booking, now=timezone.now(), **form.particulars)

    heading = _("Title, guests and extras") if booking.extras or extras_on_offer() else _("Title and guests")
    return _ask(request, form, propose, heading=heading, booking=booking, button=_("Check and confirm"))


def _ask(request: HttpRequest, form: Form, propose: Callable[[], Proposal], **more: object) -> HttpResponse:
    context = {"form": form, "form_address": request.path, **more}
    if form.is_valid():
        try:
            return _show(propose())
        except Refusal as refusal:
            title, guests = form.cleaned_data.get("title", ""), form.cleaned_data.get("guests", [])
            context |= {
                "refusal": refusal.message,
                **_alternatives(refusal, title, guests, form.cleaned_data.get("extras", {})),
            }
            if isinstance(refusal, RoomTaken) and refusal.stay:
                turned_away.send(Proposal, stay=refusal.stay, now=timezone.now())
    return render(request, "bookings/stay_form.html", context)


def _alternatives(refusal: Refusal, title: str, guests: list[str], extras: dict[str, int]) -> dict[str, object]:
    kept = {"title": title, "guests": ", ".join(guests), **extras_values(extras)}
    wanted = form_values(refusal.stay) | kept if isinstance(refusal, RoomTaken) and refusal.stay else None
    return {"alternatives": [(stay, form_values(stay) | kept) for stay in refusal.alternatives], "wanted": wanted}


def _form_query(proposal: Proposal) -> str:
    """Opens the booking form on a proposal that is only a room and a time, as those from the calendar are."""
    is_open = proposal.action == Proposal.Action.BOOK and proposal.current_status == Proposal.Status.PENDING
    is_bare = not (proposal.title or proposal.guests or proposal.extras or proposal.is_offer or proposal.count > 1)
    return urlencode(form_values(proposal.stays[0])) if is_open and is_bare else ""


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
    own = Proposal.objects.filter(member=signed_in(request)).with_outcome()
    shown, answer, now = get_object_or_404(own, pk=proposal_id), request.POST.get("answer"), timezone.now()
    context: dict[str, object] = {"proposal": shown, "form_query": _form_query(shown)}
    try:
        if answer == "no":
            return _decline(request, shown)
        if answer == "yes" and shown.status != Proposal.Status.CONFIRMED:
            return _confirm(request, shown, now)
        if answer == "again" and shown.status_at(now) == Proposal.Status.EXPIRED:
            return _show(proposals.propose_again(shown, now=now))
    except Refusal as refusal:
        messages.error(request, refusal.message)
        if isinstance(refusal, TermsChanged):
            with suppress(Refusal):
                return _show(proposals.propose_again(shown, now=now))
        shown.refresh_from_db()
        address = reverse("bookings:move", args=[shown.booking_id]) if shown.booking_id else reverse("bookings:book")
        context |= {"form_address": address, **_alternatives(refusal, shown.title, shown.guests, shown.extras)}
    return render(request, "bookings/proposal.html", context)


def _confirm(request: HttpRequest, shown: Proposal, now: datetime) -> HttpResponse:
    shown = proposals.confirm_proposal(proposal=shown, now=now)
    done = {
        "book": _("Booked: %(stay)s"),
        "move": _("Moved: %(stay)s"),
        "cancel": _("Cancelled: %(stay)s"),
        "edit": _("Changed: %(stay)s"),
        "wait": _("On the waitlist: %(stay)s"),
        "leave_wait": _("Off the waitlist: %(stay)s"),
        "release": _("Ended early: %(stay)s"),
    }
    if shown.needs_approval:
        done[shown.action] = _("Waiting for approval: %(stay)s")
    messages.success(request, done[shown.action] % {"stay": shown.stays[0]})
    return redirect("bookings:list")


def _decline(request: HttpRequest, shown: Proposal) -> HttpResponse:
    proposals.close_proposals([shown])
    shown.refresh_from_db()  # A yes from another tab may have come first.
    if shown.status == Proposal.Status.CONFIRMED:
        text = _("You had already said yes to that, so declining changed nothing. You can change your bookings here.")
        messages.error(request, text)
    else:
        messages.info(request, _("You declined the proposal. Your bookings stay as they were."))
    return redirect("bookings:list")


@login_required
@require_GET
def statement(request: HttpRequest) -> HttpResponse:
    month = day_from(request.GET.get("month"), now=timezone.now())
    statements = statements_for(signed_in(request), month)
    context = {"previous": previous_month(month), "next": next_month(month), **_allowance(signed_in(request), month)}
    return render(
        request,
        "bookings/statement.html",
        {"statements": statements, "statement": statements[0], **context},
    )


@require_GET
@never_cache
def feed(request: HttpRequest, key: str) -> HttpResponse:
    member, now = get_object_or_404(User, feed_key=key, is_active=True), timezone.now()
    bookings = member.bookings.filter(ends_at__gt=now - FEED_HISTORY).select_related("room").order_by("starts_at")
    return HttpResponse(as_calendar(bookings, now=now), content_type="text/calendar; charset=utf-8")
