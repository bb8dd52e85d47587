from reservo_site.bookings import actions
from reservo_site.bookings.queries import last_booking, usual_stay
from tests.support.space import NOW, at, book


def test_the_usual_is_what_was_had_most_in_ninety_days_and_the_latest_wins_a_tie(pro):
    focus = [
        book(pro, "Focus", f"{day} 09:00", "10:00") for day in ("03-03", "03-04", "03-30")
    ]  # Across a clock change.
    studio = [book(pro, "Studio", f"{day} 15:00", "17:00") for day in ("04-01", "04-02", "04-10")]
    assert usual_stay(member=pro, now=NOW) is None
    assert usual_stay(member=pro, now=at("04-05 12:00")) == focus[-1]
    assert usual_stay(member=pro, now=at("04-11 12:00")) == studio[-1]
    assert usual_stay(member=pro, now=at("07-10 12:00")) is None


def test_the_last_booking_has_started_and_was_not_cancelled(pro, basic):
    had, cancelled, _ = [book(pro, "Focus", f"{day} 09:00", "10:00") for day in ("03-03", "03-04", "03-09")]
    actions.cancel_booking(booking=cancelled, by=pro, now=NOW)
    book(basic, "Focus", "03-05 09:00", "10:00")
    assert (last_booking(member=pro, now=NOW), last_booking(member=pro, now=at("03-06 12:00"))) == (None, had)
