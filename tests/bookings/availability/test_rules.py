from datetime import date, time, timedelta

import pytest
from django.db import IntegrityError, transaction
from hypothesis import given, strategies as st

from reservo_site.bookings import actions, proposals, refusals
from reservo_site.bookings.availability.free import as_clock_times, free_gaps
from reservo_site.bookings.models import Booking, Charge, Holiday, OpeningHours, Plan, Policy, Room, Space
from reservo_site.bookings.models.append_only import LedgerIsAppendOnly
from reservo_site.bookings.pricing import late_fee_cents, quote_room
from reservo_site.bookings.space.hours import Schedule
from reservo_site.bookings.space.policies import policy_text
from reservo_site.bookings.stays import instant, quarters
from reservo_site.common import formats
from tests.support.space import NOW, at, book, stay


def gaps(room, day, now=NOW):
    return as_clock_times(free_gaps(room=Room.objects.get(name=room), day=day, now=now, schedule=Schedule.load()))


def propose(member, *when):
    proposal = proposals.propose_booking(member=member, stays=[stay(*when)], now=NOW)
    proposal.save()
    return proposal


def test_a_booking_is_charged_at_its_members_plan(pro, basic):
    assert book(pro, "Focus", "03-03 10:00", "13:00").price_cents == 6000
    assert book(pro, "Boardroom", "03-03 10:00", "14:00").price_cents == 25600
    assert book(basic, "Focus", "03-03 13:00", "13:45").price_cents == 1875


@given(st.integers(0, 10**7), st.integers(2, 96), st.integers(0, 100), st.integers(0, 100))
def test_prices_and_fees_round_down_by_less_than_a_cent(rate, quarter_hours, discount, percent):
    quote = quote_room(room=Room(rate_cents=rate), plan=Plan(discount_percent=discount), minutes=15 * quarter_hours)
    assert 0 <= rate * quarter_hours * (100 - discount) - 400 * quote.price_cents < 400
    assert (
        0
        <= quote.price_cents * percent - 100 * late_fee_cents(price_cents=quote.price_cents, fee_percent=percent)
        < 100
    )


@given(st.dates(date(2027, 1, 1), date(2028, 12, 31)))
def test_a_days_quarter_hours_all_fall_on_that_day(day):
    slots = list(quarters(instant(day), instant(day + timedelta(days=1))))
    assert {formats.local(slot).date() for slot in slots} == {day}
    assert len(slots) in (92, 96, 100)


@pytest.mark.parametrize(
    ("start", "end", "reason"),
    [
        ("03-03 07:45", "09:00", "closed"),
        ("03-03 19:30", "20:15", "closed"),
        ("03-02 09:30", "10:30", "past"),
        ("08-30 10:00", "11:00", "too_far"),
        ("03-03 10:00", "10:15", "too_short"),
        ("03-03 11:00", "10:00", "too_short"),
        ("03-03 10:10", "11:10", "off_grid"),
    ],
)
def test_each_broken_rule_is_named(pro, start, end, reason):
    with pytest.raises(refusals.Refusal) as caught:
        book(pro, "Focus", start, end)
    assert (caught.value.reason, Booking.objects.count()) == (reason, 0)


def test_the_edges_of_the_rules_can_be_booked(pro):
    for when in [("03-02 09:45", "10:15"), ("03-02 10:15", "20:00"), ("08-29 08:00", "08:30")]:
        book(pro, "Focus", *when)
    assert Booking.objects.count() == 3


def test_the_database_refuses_an_overlap_that_skips_the_rules(pro):
    copy = book(pro, "Focus", "03-03 10:00", "11:00")
    copy.pk, copy._state.adding, copy.uid, copy.starts_at = None, True, "0" * 32, at("03-03 10:45")
    with pytest.raises(IntegrityError), transaction.atomic():
        copy.save()
    assert Booking.objects.count() == 1


def test_free_gaps_start_at_the_next_quarter_and_follow_each_weekdays_hours(pro):
    book(pro, "Focus", "03-02 12:00", "14:00")
    OpeningHours.objects.filter(weekday=5).update(opens=time(10), closes=time(14))
    OpeningHours.objects.filter(weekday=6).delete()
    Holiday.objects.create(date=date(2027, 3, 4), name="Fiesta")
    assert gaps("Focus", date(2027, 3, 2)) == [("09:45", "12:00"), ("14:00", "20:00")]
    assert [gaps("Focus", date(2027, 3, day)) for day in (4, 6, 7)] == [[], [("10:00", "14:00")], []]
    assert policy_text(Policy.objects.get(slug="opening-hours")) == (
        "We are open Monday to Friday from 08:00 to 20:00; Saturday from 10:00 to 14:00; closed on Thursday 4 March."
    )


def test_policy_texts_follow_the_terms_that_the_fee_code_reads(space):
    Space.objects.update(free_cancellation_minutes=90, fee_percent=80)
    text = policy_text(Policy.objects.get(slug="cancellation-policy"))
    assert "1 hour and 30 minutes" in text
    assert "80%" in text


def test_close_to_its_start_a_booking_can_only_be_made_longer(pro):
    booking = book(pro, "Focus", "03-02 10:00", "11:00")
    for change in [
        ("Focus", "03-02 16:00", "17:00"),
        ("Studio", "03-02 10:00", "12:00"),
        ("Focus", "03-02 10:00", "10:30"),
    ]:
        with pytest.raises(refusals.TooLate):
            actions.move_booking(booking=booking, stay=stay(*change), by=pro, now=NOW)
    longer = actions.move_booking(
        booking=booking, stay=stay("Focus", "03-02 10:00", "12:00"), by=pro, now=at("03-02 10:50")
    )
    assert longer.price_cents == 4000


def test_only_staff_can_cancel_a_booking_that_has_started(pro, staff):
    booking = book(pro, "Focus", "03-02 10:00", "11:00")
    with pytest.raises(refusals.TooLate):
        actions.cancel_booking(booking=booking, by=pro, now=at("03-02 10:00"))
    assert actions.cancel_booking(booking=booking, by=staff, now=at("03-02 10:00"), by_staff=True).fee_cents == 1000


def test_a_proposal_writes_nothing_and_confirms_once(pro):
    proposal = propose(pro, "Focus", "03-03 10:00", "11:00")
    assert not Booking.objects.exists()
    for _ in range(2):
        assert proposals.confirm_proposal(proposal=proposal, now=NOW + timedelta(minutes=15)).status == "confirmed"
    assert (Booking.objects.count(), Charge.objects.count()) == (1, 1)


def test_a_proposal_expires_after_fifteen_minutes(pro):
    with pytest.raises(refusals.ProposalClosed):
        proposals.confirm_proposal(
            proposal=propose(pro, "Focus", "03-03 10:00", "11:00"), now=NOW + timedelta(minutes=15, seconds=1)
        )
    assert not Booking.objects.exists()


def test_confirming_at_another_price_or_fee_writes_nothing(pro):
    proposal = propose(pro, "Focus", "03-03 10:00", "11:00")
    Room.objects.update(rate_cents=5000)
    with pytest.raises(refusals.TermsChanged, match=r"\$40\.00"):
        proposals.confirm_proposal(proposal=proposal, now=NOW)
    cancellation = proposals.propose_cancellation(booking=book(pro, "Studio", "03-02 11:30", "12:30"), now=NOW)
    cancellation.save()
    with pytest.raises(refusals.TermsChanged, match=r"\$20\.00"):
        proposals.confirm_proposal(proposal=cancellation, now=NOW + timedelta(minutes=1))
    assert list(Booking.objects.values_list("room__name", "status")) == [("Studio", "confirmed")]


def test_the_ledger_is_only_ever_added_to(pro):
    charge = book(pro, "Focus", "03-03 10:00", "11:00").charges.get()
    for change in (
        charge.save,
        charge.delete,
        Charge.objects.all().delete,
        lambda: Charge.objects.update(amount_cents=0),
    ):
        with pytest.raises(LedgerIsAppendOnly):
            change()
